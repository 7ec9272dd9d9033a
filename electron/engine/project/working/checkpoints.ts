import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { ArrayStore, Checkpoints } from '../../../analyses/analysis.ts';
import { ArrayFolder } from '../storage/array-folder.ts';
import { wholeFile } from '../storage/byte-source.ts';
import { checksumsOf, checksumsSchema, spoiltFiles } from '../storage/checksums.ts';
import { readJsonFile } from '../../../system/json-file.ts';
import { renamePatiently } from '../../../system/rename.ts';
import { syncFile, syncFolder } from '../../../system/sync.ts';

const LEAST_INTERVAL_MS = 2000;
/** A run spends at most this share of its time on checkpoints. */
const LARGEST_SHARE = 0.05;
/** What the first is expected to take, before one has been timed. */
const USUAL_BYTES_PER_MS = 400_000;

const pointerSchema = z.object({
  generation: z.int(),
  state: z.unknown(),
  checksums: checksumsSchema
    .refine((sums) => Object.keys(sums).every((name) => name === path.basename(name)))
    .optional(),
});
type Pointer = z.infer<typeof pointerSchema>;

export function hasCheckpoint(folder: string): boolean {
  return existsSync(path.join(folder, 'latest.json'));
}

/** `unknown` is for one of format 1, which has no checksums, and for none at all. */
export function checkCheckpoint(folder: string): 'sound' | 'spoilt' | 'unknown' {
  if (!hasCheckpoint(folder)) return 'unknown';
  const pointer = pointerSchema.safeParse(readJsonFile(path.join(folder, 'latest.json'))).data;
  if (!pointer) return 'spoilt';
  if (!pointer.checksums) return 'unknown';
  const arrays = path.join(folder, String(pointer.generation));
  const spoilt = spoiltFiles(pointer.checksums, (name) => wholeFile(path.join(arrays, name)));
  return spoilt.length > 0 ? 'spoilt' : 'sound';
}

/** Each checkpoint gets a folder of its own, and `latest.json` is then renamed into place to name it. */
export class FolderCheckpoints implements Checkpoints {
  readonly #folder: string;
  #opened: ArrayFolder | undefined;
  readonly #startedAt = performance.now();
  #dueAt: number;

  constructor(folder: string, firstDueInMs: number = LEAST_INTERVAL_MS) {
    this.#folder = folder;
    this.#dueAt = performance.now() + firstDueInMs;
  }

  latest(): { state: unknown; arrays: ArrayStore } | undefined {
    if (!this.#opened && checkCheckpoint(this.#folder) === 'spoilt') this.#discard();
    const pointer = this.#pointer();
    if (!pointer) return undefined;
    return { state: pointer.state, arrays: (this.#opened ??= this.#arrays(pointer.generation)) };
  }

  async saveIfDue(write: (arrays: ArrayStore) => Promise<unknown>, bytes = 0): Promise<void> {
    const began = performance.now();
    if (began < Math.max(this.#dueAt, this.#startedAt + bytes / USUAL_BYTES_PER_MS / LARGEST_SHARE)) return;
    this.close();
    const generation = (this.#pointer()?.generation ?? 0) + 1;
    const arrays = this.#arrays(generation);
    const file = path.join(this.#folder, 'latest.json');
    mkdirSync(arrays.path, { recursive: true });
    const state = await write(arrays).finally(() => arrays.close());
    const checksums = checksumsOf(arrays.path);
    writeFileSync(`${file}.new`, JSON.stringify({ generation, state, checksums } satisfies Pointer));
    const files = [...Object.keys(checksums).map((name) => path.join(arrays.path, name)), `${file}.new`];
    await Promise.all([...files.map(syncFile), syncFolder(arrays.path)]);
    renamePatiently(`${file}.new`, file);
    await syncFolder(this.#folder);
    rmSync(this.#arrays(generation - 1).path, { recursive: true, force: true });
    const now = performance.now();
    this.#dueAt = now + Math.max(LEAST_INTERVAL_MS, (now - began) / LARGEST_SHARE);
  }

  close(): void {
    this.#opened?.close();
    this.#opened = undefined;
  }

  #discard(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #arrays(generation: number): ArrayFolder {
    return new ArrayFolder(path.join(this.#folder, String(generation)));
  }

  #pointer(): Pointer | undefined {
    if (!hasCheckpoint(this.#folder)) return undefined;
    return JSON.parse(readFileSync(path.join(this.#folder, 'latest.json'), 'utf8')) as Pointer;
  }
}
