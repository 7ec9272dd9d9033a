import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { chunksOf, type HostArray } from '../../../common/arrays.ts';
import type { CancelFlag } from '../../../common/cancel-flag.ts';
import type { RunRecord } from '../../../common/run.ts';
import { unpackedRoot } from '../../../system/package-root.ts';
import { fill, keepMarked } from '../../datasets/pieces.ts';
import { ArrayFolder } from '../../project/storage/array-folder.ts';
import type { SparkJob } from './job.ts';
import { BUNDLE_VERSION } from './result.ts';

export const JOB_SCRIPT = 'job.py';
export const RESULT_FILE = 'result.zip';

const scriptFolder = path.join(unpackedRoot, 'resources', 'spark');

function arraysOf({ matrix }: SparkJob): [string, HostArray][] {
  return (['offsets', 'indices', 'values'] as const).flatMap((name): [string, HostArray][] =>
    matrix?.[name] ? [[name, matrix[name]]] : [],
  );
}

/** A result carries its job's digest, which is how it is known to be for this data and these parameters. */
export function digestOf(job: SparkJob, analysis: string, cancel: CancelFlag): string {
  const hash = createHash('sha256').update(JSON.stringify([BUNDLE_VERSION, analysis, job.task], sortedKeys));
  for (const [, array] of arraysOf(job)) for (const [chunk] of chunksOf(array, cancel)) hash.update(chunk);
  return hash.digest('hex');
}

function sortedKeys(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** All that `spark-submit job.py` needs. Users' text is only ever in job.json, as data. */
export function writeBundle(
  folder: string,
  job: SparkJob,
  { analysis, parameters, digest }: Pick<RunRecord, 'analysis' | 'parameters'> & { digest: string },
  cancel: CancelFlag,
): void {
  mkdirSync(folder, { recursive: true });
  for (const name of readdirSync(scriptFolder).filter((one) => one.endsWith('.py')))
    writeFileSync(path.join(folder, name), readFileSync(path.join(scriptFolder, name)));

  const arrays: Record<string, string> = {};
  for (const [part, array] of arraysOf(job)) {
    // Spark hands out files by name alone, and one application may run several jobs.
    const name = `${part}-${digest.slice(0, 12)}`;
    arrays[part] = `${name}.npy`;
    fill(new ArrayFolder(folder).appender(name, array.dtype), keepMarked(array), cancel);
  }
  const description = { version: BUNDLE_VERSION, digest, analysis, parameters, arrays, task: job.task };
  writeFileSync(path.join(folder, 'job.json'), JSON.stringify(description, null, 1));
}
