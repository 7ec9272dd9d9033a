import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { DatasetRecord } from '../../common/dataset.ts';
import type { ProjectContents } from '../../common/manifest.ts';
import type { RunRecord } from '../../common/run.ts';
import type { ProjectSnapshot } from './layout.ts';

/** An open project, in its working folder. Only the engine's own thread changes it. */
export class Project {
  readonly folder: string;
  #contents: ProjectContents = { datasets: [], runs: [] };
  readonly #listeners = new Set<() => void>();

  private constructor(folder: string) {
    this.folder = folder;
  }

  /** An empty project, in a new folder under `workingRoot`. */
  static create(workingRoot: string): Project {
    mkdirSync(workingRoot, { recursive: true });
    return new Project(mkdtempSync(path.join(workingRoot, 'project-')));
  }

  /** Records are never changed in place, so a changed one is told by its identity. */
  get contents(): ProjectContents {
    return this.#contents;
  }

  snapshot(): ProjectSnapshot {
    return { folder: this.folder, ...this.#contents };
  }

  /** Returns the function that unsubscribes. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Its arrays must already be in `datasetFolder(folder, record.id)`. */
  addDataset(record: DatasetRecord): void {
    this.#commit({ ...this.#contents, datasets: [...this.#contents.datasets, record] });
  }

  addRun(record: RunRecord): void {
    this.#commit({ ...this.#contents, runs: [...this.#contents.runs, record] });
  }

  updateRun(id: string, changes: Partial<RunRecord>): void {
    const runs = this.#contents.runs.map((run) => (run.id === id ? { ...run, ...changes } : run));
    this.#commit({ ...this.#contents, runs });
  }

  /** Removes the working folder. */
  close(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  #commit(contents: ProjectContents): void {
    const file = path.join(this.folder, 'manifest.json');
    writeFileSync(`${file}.new`, JSON.stringify(contents));
    renameSync(`${file}.new`, file);
    this.#contents = contents;
    for (const listener of this.#listeners) listener();
  }
}
