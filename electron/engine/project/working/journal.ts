// What lets a working folder outlive its process: a line with the whole state, then a line for each changed run.
import { appendFileSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { projectContentsSchema, type ProjectContents } from '../../../common/project/manifest.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { Origin } from '../contents.ts';

export interface WorkingState {
  contents: ProjectContents;
  origin?: Origin;
}

const LEAST_BYTES_TO_COMPACT = 1 << 20;

export function journalFile(folder: string): string {
  return path.join(folder, 'journal.jsonl');
}

/** Never throws: work goes on in memory while the disk is full, and is all written once it can be. */
export class Journal {
  readonly #file: string;
  /** What may still be appended before the state is written afresh. */
  #room = 0;
  /** Why the last write failed. */
  problem: unknown;

  constructor(folder: string) {
    this.#file = journalFile(folder);
  }

  writeAll(state: WorkingState): void {
    this.#attempt(() => {
      const line = `${JSON.stringify(state)}\n`;
      writeFileSync(`${this.#file}.new`, line);
      renameSync(`${this.#file}.new`, this.#file);
      this.#room = Math.max(LEAST_BYTES_TO_COMPACT, 4 * line.length);
    });
  }

  /** `state` already holds the runs. */
  writeRuns(runs: RunRecord[], state: WorkingState): void {
    const lines = runs.map((run) => `${JSON.stringify(run)}\n`).join('');
    this.#room -= lines.length;
    if (this.#room < 0) this.writeAll(state);
    else this.#attempt(() => appendFileSync(this.#file, lines));
  }

  #attempt(write: () => void): void {
    try {
      write();
      this.problem = undefined;
    } catch (error) {
      this.problem = error;
      this.#room = 0;
    }
  }
}

/** Undefined when nothing was ever written. Throws when what was written cannot be read. */
export function readJournal(folder: string): (WorkingState & { changedAt: Date }) | undefined {
  const changedAt = statSync(journalFile(folder), { throwIfNoEntry: false })?.mtime;
  if (!changedAt) return undefined;
  // What follows the last line break is a write that was cut short.
  const [first, ...changes] = readFileSync(journalFile(folder), 'utf8').split('\n').slice(0, -1);
  const state = JSON.parse(first ?? '') as WorkingState;
  const runs = new Map(state.contents.runs.map((run) => [run.id, run]));
  for (const line of changes) {
    try {
      const run = JSON.parse(line) as RunRecord;
      runs.set(run.id, run);
    } catch {
      break;
    }
  }
  const contents = { ...state.contents, runs: [...runs.values()] };
  projectContentsSchema.parse(contents);
  return { contents, origin: state.origin, changedAt };
}
