import { Option, type Command } from 'commander';
import { backendChoiceSchema, MOST_DEVICES, type BackendChoice } from '../common/backend/device.ts';
import { InputError } from '../common/errors.ts';
import { parseBytes } from '../common/memory/parse-bytes.ts';
import { addOptions, parseFlags, wholeNumber, countOption, type Flags } from './flag-values.ts';
import { addSparkOptions, asksForSpark } from './spark.ts';

const backends: string[] = backendChoiceSchema.shape.backend.unwrap().options;

export function addCommonOptions(command: Command): void {
  addOptions(command, 'Common options', [
    new Option('--json', 'Print one JSON object on standard output'),
    new Option(`--backend <${backends.join('|')}>`, 'Where to compute. One that is named never falls back'),
    countOption('--threads <n>', 'Host threads (default: all)', 1, 1024),
    new Option('--devices <list>', 'Which GPUs, numbered from 0, as in 0,1'),
    countOption('--seed <n>', 'Fixes every random choice', 0, 0xffffffff),
    new Option('--memory-limit <size>', 'The most that Weft may allocate on each device, as in 2GB'),
  ]);
  addSparkOptions(command);
}

/** Refuses, by name, what this release cannot do: an option is never taken and then ignored. */
export function backendChoiceOf(flags: Flags): BackendChoice {
  const { devices, memoryLimit } = flags as Record<string, string | undefined>;
  const backend = asksForSpark(flags) ? 'spark' : String(flags.backend ?? 'auto');
  if (!backends.includes(backend))
    throw new InputError(`There is no backend called "${backend}". --backend takes ${backends.join(', ')}.`);
  const limitBytes = memoryLimit === undefined ? undefined : parseBytes(memoryLimit);
  if (memoryLimit !== undefined && limitBytes === undefined)
    throw new InputError(`--memory-limit needs a size such as 512MB or 2GB, and was given "${memoryLimit}".`);
  const gpus = devices?.split(',').map((text) => wholeNumber('--devices')(text.trim())) ?? [];
  if (gpus.length > 1 && backend === 'webgpu')
    throw new InputError('WebGPU offers one adapter, so several --devices need --backend cuda.');
  if (gpus.length > MOST_DEVICES)
    throw new InputError(`--devices takes up to ${MOST_DEVICES} GPUs, and was given ${gpus.length}.`);
  if (gpus.length > 0 && backend === 'cpu')
    throw new InputError('--devices names a GPU, and --backend cpu uses none.');
  return parseFlags(backendChoiceSchema, {
    // Naming a GPU asks for it, so there is no falling back to the processor.
    backend: gpus.length > 0 && backend === 'auto' ? 'cuda' : backend,
    threads: flags.threads,
    ...(gpus.length > 1 ? { devices: gpus } : { gpu: gpus[0] }),
    memoryLimit: limitBytes,
  });
}
