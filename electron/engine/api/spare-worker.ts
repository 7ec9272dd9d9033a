// A worker takes as long to load as the command itself, so the command starts one first, and the two load side by side.
// Whatever this file imports is loaded before that.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { addonFile, packageRoot } from '../../system/package-root.ts';
import type { GpuRelay } from './workers/messages.ts';
import { TaskWorker } from './workers/task-worker.ts';

export const usualWorkerEntry = path.join(
  packageRoot,
  import.meta.url.endsWith('.ts') ? 'electron/engine/api/workers/worker.ts' : 'out/node/worker.js',
);

const spares: TaskWorker[] = [];

export function startSpareWorker(): void {
  spares.push(new TaskWorker(usualWorkerEntry));
}

/** As `wakeDevice` does without a choice, but before the rest of the engine is loaded. */
export function wakeDriver(): void {
  if (!existsSync(addonFile())) return;
  const addon = createRequire(import.meta.url)(addonFile()) as {
    wakeCuda(device: undefined, fields: object): void;
  };
  addon.wakeCuda(undefined, { ordinal: -1 });
}

export function takeWorker(entry: string, relayGpu: GpuRelay | undefined): TaskWorker {
  const spare = entry === usualWorkerEntry && !relayGpu ? spares.pop() : undefined;
  return spare?.alive ? spare : new TaskWorker(entry, relayGpu);
}
