// What lets a working folder outlive its process. A line is the whole state, or one run that has changed since.
import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import {
  FORMAT_VERSION,
  projectContentsSchema,
  type ProjectContents,
} from '../../../common/project/manifest.ts';
import type { RunRecord } from '../../../common/run.ts';
import { renamePatiently } from '../../../system/rename.ts';
import { syncFile, syncFolder } from '../../../system/sync.ts';
import type { Origin } from '../contents.ts';
import { migrate } from '../migrate.ts';

export interface WorkingState {
  contents: ProjectContents;
  origin?: Origin;
  /** The file that a program asked to save in, for as long as that has not succeeded. */
  destination?: string;
}

type StateLine = WorkingState & { version?: number };

const LEAST_BYTES_TO_COMPACT = 1 << 20;

export function journalFile(folder: string): string {
  return path.join(folder, 'journal.jsonl');
}

/** Never throws: work goes on in memory while the disk is full, and is all written once it can be. */
export class Journal {
  readonly #folder: string;
  readonly #file: string;
  /** What may still be appended before the file is written afresh. */
  #room = LEAST_BYTES_TO_COMPACT;
  #hasState = false;
  #isNameSynced = false;
  #lastSync = Promise.resolve();
  #isSyncWaiting = false;
  /** Windows cannot replace the file while a sync has it open, so until then it only grows. */
  #isOpen = false;
  /** Why the last write failed. */
  problem: unknown;

  constructor(folder: string) {
    this.#folder = folder;
    this.#file = journalFile(folder);
  }

  writeAll(state: WorkingState): void {
    const line = `${JSON.stringify({ ...state, version: FORMAT_VERSION } satisfies StateLine)}\n`;
    this.#room -= line.length;
    const isDue = (this.#room < 0 || this.problem !== undefined) && !this.#isOpen;
    const isReplaced = isDue && this.#attempt(() => this.#replace(line));
    // The first line break ends any line that a failed write cut short.
    this.#hasState = isReplaced || this.#attempt(() => appendFileSync(this.#file, `\n${line}`));
  }

  /** `state` already holds the runs. */
  writeRuns(runs: RunRecord[], state: WorkingState): void {
    const lines = runs.map((run) => `${JSON.stringify(run)}\n`).join('');
    this.#room -= lines.length;
    if ((this.#room < 0 && !this.#isOpen) || !this.#hasState) this.writeAll(state);
    else this.#hasState = this.#attempt(() => appendFileSync(this.#file, lines));
  }

  /** Resolves once all that was written so far is on the disk. Changes in quick succession share one sync. */
  sync(): Promise<void> {
    if (this.#isSyncWaiting) return this.#lastSync;
    this.#isSyncWaiting = true;
    return (this.#lastSync = this.#lastSync.then(async () => {
      const folders = this.#isNameSynced ? [] : [this.#folder, path.dirname(this.#folder)];
      [this.#isSyncWaiting, this.#isNameSynced, this.#isOpen] = [false, true, true];
      await Promise.all([syncFile(this.#file), ...folders.map(syncFolder)]).catch((error: unknown) => {
        this.problem ??= error;
        this.#hasState = false;
      });
      this.#isOpen = false;
    }));
  }

  #replace(line: string): void {
    this.#room = Math.max(LEAST_BYTES_TO_COMPACT, 4 * line.length);
    writeFileSync(`${this.#file}.new`, line, { flush: true });
    renamePatiently(`${this.#file}.new`, this.#file);
    this.#isNameSynced = false;
  }

  #attempt(write: () => void): boolean {
    try {
      write();
      this.problem = undefined;
    } catch (error) {
      this.problem = error;
    }
    return this.problem === undefined;
  }
}

/** Nothing for a line that was cut short or spoilt. Each line stands alone, so those after it are still good. */
function parseLine(line: string): (StateLine | RunRecord)[] {
  try {
    return [JSON.parse(line) as StateLine | RunRecord];
  } catch {
    return [];
  }
}

/** Undefined when nothing was ever written. Throws when what was written cannot be read. */
export function readJournal(folder: string): (WorkingState & { changedAt: Date }) | undefined {
  const facts = statSync(journalFile(folder), { throwIfNoEntry: false });
  if (!facts?.size) return undefined;
  const lines = readFileSync(journalFile(folder), 'utf8').split('\n').flatMap(parseLine);
  const latest = lines.findLastIndex((line) => 'contents' in line);
  const { version = 1, origin, destination, contents: first } = (lines[latest] ?? {}) as StateLine;
  if (latest < 0 || version > FORMAT_VERSION) throw new Error(`The journal of ${folder} cannot be read.`);
  const changes = (lines.slice(latest + 1) as RunRecord[]).filter(({ datasetId }) =>
    first.datasets.some(({ id }) => id === datasetId),
  );
  const runs = new Map([...first.runs, ...changes].map((run) => [run.id, run]));
  const contents = { ...first, runs: [...runs.values()] };
  projectContentsSchema.parse(contents);
  return {
    contents: migrate(contents, version),
    origin: origin && { ...origin, contents: migrate(origin.contents, version) },
    destination,
    changedAt: facts.mtime,
  };
}
