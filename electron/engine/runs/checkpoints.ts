import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { ArrayStore, Checkpoints } from '../../analyses/analysis.ts';
import { ArrayFolder } from '../storage/array-folder.ts';

const LEAST_INTERVAL_MS = 2000;
/** A run spends at most this share of its time on checkpoints. */
const LARGEST_SHARE = 0.05;

interface Pointer {
  generation: number;
  state: unknown;
}

export function hasCheckpoint(folder: string): boolean {
  return existsSync(path.join(folder, 'latest.json'));
}

/** Each checkpoint gets a folder of its own, and `latest.json` is then renamed into place to name it. */
export class FolderCheckpoints implements Checkpoints {
  readonly #folder: string;
  #opened: ArrayFolder | undefined;
  #dueAt: number;

  constructor(folder: string) {
    this.#folder = folder;
    this.#dueAt = performance.now() + LEAST_INTERVAL_MS;
  }

  latest(): { state: unknown; arrays: ArrayStore } | undefined {
    const pointer = this.#pointer();
    if (!pointer) return undefined;
    return { state: pointer.state, arrays: (this.#opened ??= this.#arrays(pointer.generation)) };
  }

  async saveIfDue(write: (arrays: ArrayStore) => Promise<unknown>): Promise<void> {
    const began = performance.now();
    if (began < this.#dueAt) return;
    this.close();
    const generation = (this.#pointer()?.generation ?? 0) + 1;
    const arrays = this.#arrays(generation);
    const file = path.join(this.#folder, 'latest.json');
    try {
      const state = await write(arrays);
      await arrays.flush();
      writeFileSync(`${file}.new`, JSON.stringify({ generation, state }), { flush: true });
    } finally {
      arrays.close();
    }
    renameSync(`${file}.new`, file);
    rmSync(this.#arrays(generation - 1).path, { recursive: true, force: true });
    const now = performance.now();
    this.#dueAt = now + Math.max(LEAST_INTERVAL_MS, (now - began) / LARGEST_SHARE);
  }

  close(): void {
    this.#opened?.close();
    this.#opened = undefined;
  }

  discard(): void {
    this.close();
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
