// How parameters are spelt on the command line, for the `weft` command and for "Copy as command" alike.
import { fieldsOf, fieldsThatApply } from './parameters/fields.ts';
import { descriptorNamed } from '../analyses/catalogue.ts';
import { spellBytes } from './memory/parse-bytes.ts';
import type { ProjectContents } from './project/manifest.ts';
import type { RunRecord } from './run.ts';

/** "cgSteps" gives "--cg-steps". */
export function flagOf(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Analyses that are also reached by a flag of another's command. */
export const variants = [{ analysis: 'implicit-als', command: 'als', flag: '--implicit' }];

/** The analyses that `weft gnn --model NAME` chooses among. */
export const graphModels = { command: 'gnn', flag: '--model', analyses: ['star-gcn', 'lightgcn'] };

/** The words that give an option this value. */
export function flagWords(key: string, value: unknown): string[] {
  const flag = flagOf(key);
  if (typeof value === 'boolean') return [value ? flag : flag.replace('--', '--no-')];
  if (value === null) return [flag, 'none'];
  const isPlainList =
    Array.isArray(value) && value.every((item) => typeof item === 'number' || /^\w+$/.test(item));
  if (isPlainList) return [flag, value.join(',')];
  return [flag, typeof value === 'object' ? JSON.stringify(value) : String(value)];
}

/** For a POSIX shell. */
export function shellQuote(word: string): string {
  return /^[\w@+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The command that repeats a run. `projectFile` is the saved project that holds its dataset. */
export function runCommand(run: RunRecord, { datasets, runs }: ProjectContents, projectFile: string): string {
  const nameOf = (id: unknown): unknown =>
    [...datasets, ...runs].find((record) => record.id === id)?.name ?? id;
  const variant = variants.find(({ analysis }) => analysis === run.analysis);
  const file = projectFile.startsWith('-') ? `./${projectFile}` : projectFile;
  const words = variant ? ['weft', variant.command, file, variant.flag] : ['weft', run.analysis, file];
  words.push(...flagWords('dataset', nameOf(run.datasetId)));
  const descriptor = descriptorNamed(run.analysis);
  const dataset = datasets.find(({ id }) => id === run.datasetId);
  // What the data decides is always spelt out, since a dataset's direction can be corrected after the run.
  const fromData = (dataset && descriptor.defaultsFor?.(dataset, {})) ?? {};
  for (const field of fieldsThatApply(fieldsOf(descriptor), run.parameters)) {
    const value = field.name in run.parameters ? run.parameters[field.name] : field.default;
    const isUsual = !(field.name in fromData) && JSON.stringify(value) === JSON.stringify(field.default);
    if (value === undefined || isUsual) continue;
    words.push(
      ...flagWords(
        field.name,
        field.refersTo === 'dataset' || field.refersTo === 'run' ? nameOf(value) : value,
      ),
    );
  }
  const { backend, threads, gpu, devices = gpu, memoryLimit } = run.requested;
  if (backend !== 'auto') words.push(...flagWords('backend', backend));
  if (threads !== undefined) words.push(...flagWords('threads', threads));
  if (devices !== undefined) words.push(...flagWords('devices', devices));
  if (memoryLimit !== undefined) words.push(...flagWords('memoryLimit', spellBytes(memoryLimit)));
  return words.map(shellQuote).join(' ');
}
