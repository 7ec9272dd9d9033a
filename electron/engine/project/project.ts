import path from 'node:path';
import type { DatasetRecord } from '../../common/dataset.ts';
import { InputError, toFailure } from '../../common/errors.ts';
import { Listeners } from '../../common/listeners.ts';
import type { ProjectContents } from '../../common/project/manifest.ts';
import { isActive, type RunRecord } from '../../common/run.ts';
import {
  atRest,
  datasetIn,
  freeName,
  noContents,
  sameContents,
  sameRecord,
  type Origin,
} from './contents.ts';
import { explainFileError } from './file/file-errors.ts';
import { realTarget } from './file/replace-file.ts';
import type { SaveOutcome, SaveRequest } from './file/save-project.ts';
import { mergeContents } from './merge.ts';
import { UndoHistory, type Edit } from './undo-history.ts';
import { claimFolder, createWorkingFolder, removeLeftovers, removeWorkingFolder } from './working/folders.ts';
import { Journal, readJournal, type WorkingState } from './working/journal.ts';
import type { ProjectSnapshot } from './working/layout.ts';

/** A chart's newest points may be lost in a crash: a resumed run gets its own from its checkpoint. */
const HISTORY_INTERVAL_MS = 1000;

/** An open project, in its working folder. Only the engine's own thread changes it. */
export class Project {
  readonly folder: string;
  /** Deleted records stay here, and their arrays on disk, until the project closes: that is all that undo needs. */
  #all = noContents;
  readonly #deleted = new Set<string>();
  #contents = noContents;
  #origin: Origin | undefined;
  #dirty: boolean | undefined;
  #edits = new UndoHistory();
  readonly #journal: Journal;
  #historyDueAt = 0;
  readonly #listeners = new Listeners();

  private constructor(folder: string) {
    this.folder = folder;
    this.#journal = new Journal(folder);
  }

  /** An empty project, in a new folder under `workingRoot`. */
  static create(workingRoot: string): Project {
    return new Project(createWorkingFolder(workingRoot));
  }

  /** Takes up one of `findAbandonedWork`'s finds. Runs that were under way become `interrupted`. */
  static recover(workingRoot: string, key: string): Project {
    const project = new Project(claimFolder(workingRoot, key));
    const state = readJournal(project.folder);
    project.#origin = state?.origin;
    project.#commit(atRest(state?.contents ?? noContents));
    removeLeftovers(project.snapshot());
    return project;
  }

  /** Records are never changed in place, so a changed one is told by its identity. */
  get contents(): ProjectContents {
    return this.#contents;
  }

  /** Null until it is first saved. */
  get file(): string | null {
    return this.#origin?.file ?? null;
  }

  get name(): string {
    return this.file ? path.parse(this.file).name : 'Untitled';
  }

  /** Whether closing it now would lose anything. */
  get dirty(): boolean {
    return (this.#dirty ??=
      this.#contents.runs.some(isActive) ||
      !sameContents(this.#contents, this.#origin?.contents ?? noContents));
  }

  get edits(): Pick<UndoHistory, 'undo' | 'redo' | 'undoLabel' | 'redoLabel'> {
    return this.#edits;
  }

  /** Why the latest changes would not survive a crash; null when they would. */
  get recoveryProblem(): string | null {
    const { problem } = this.#journal;
    return problem ? toFailure(explainFileError(problem, 'Could not keep a recovery copy')).message : null;
  }

  snapshot(): ProjectSnapshot {
    return { ...this.#contents, folder: this.folder };
  }

  /** Returns the function that unsubscribes. */
  onChange(listener: () => void): () => void {
    return this.#listeners.add(listener);
  }

  /** Its arrays must already be in `datasetFolder(folder, record.id)`. A name that is taken gets a number. */
  addDataset(record: DatasetRecord): DatasetRecord {
    const name = freeName(record.name, this.#contents.datasets);
    const added = name === record.name ? record : { ...record, name };
    this.#commit({ ...this.#all, datasets: [...this.#all.datasets, added] });
    return added;
  }

  addRun(record: RunRecord): void {
    this.addRuns([record]);
  }

  addRuns(records: RunRecord[]): void {
    this.#show({ ...this.#all, runs: [...this.#all.runs, ...records] });
    this.#journal.writeRuns(records, this.#state());
    this.#listeners.emit();
  }

  /** Also reaches a run that has been deleted, so that undo brings it back as it ended. */
  updateRun(id: string, changes: Partial<RunRecord>): void {
    this.updateRuns([id], changes);
  }

  /** As one change, however many they are. */
  updateRuns(ids: readonly string[], changes: Partial<RunRecord>): void {
    if (ids.length === 0) return;
    const wanted = new Set(ids);
    const all = this.#all.runs.map((run) => (wanted.has(run.id) ? { ...run, ...changes } : run));
    this.#show({ ...this.#all, runs: all });
    const runs = this.#contents.runs.filter(({ id }) => wanted.has(id));
    if (runs.length === 0) return;
    const onlyHistory = Object.keys(changes).every((key) => key === 'history');
    if (!onlyHistory || performance.now() >= this.#historyDueAt) {
      this.#historyDueAt = performance.now() + HISTORY_INTERVAL_MS;
      this.#journal.writeRuns(runs, this.#state());
    }
    this.#listeners.emit();
  }

  /** Renames a dataset or a run. */
  rename(id: string, wanted: string): void {
    const [record, siblings] = this.#find(id);
    const name = wanted.trim();
    if (name === record.name) return;
    if (name === '') throw new InputError('A name cannot be empty.');
    if (siblings.some((other) => other.name === name)) throw new InputError(`The name "${name}" is taken.`);
    const call = (name: string): void => {
      const { datasets, runs } = this.#all;
      this.#commitEdit({
        ...this.#all,
        datasets: changed(datasets, id, { name }),
        runs: changed(runs, id, { name }),
      });
    };
    this.#edits.perform({
      label: `Rename "${record.name}"`,
      apply: () => call(name),
      revert: () => call(record.name),
    });
  }

  setNote(runId: string, note: string): void {
    const [run] = this.#find(runId);
    if (!('analysis' in run)) throw new InputError('Only a run can have a note.');
    if (note === run.note) return;
    this.#edits.perform({
      label: `Edit the note on "${run.name}"`,
      key: `note ${runId}`,
      apply: () => this.updateRun(runId, { note }),
      revert: () => this.updateRun(runId, { note: run.note }),
    });
  }

  /** Changes what a dataset's record says of its rows, as one step to undo. */
  editDataset(id: string, changes: Partial<DatasetRecord>, step: Pick<Edit, 'label' | 'key'>): void {
    const record = datasetIn(this.#contents, id);
    if (sameRecord(record, { ...record, ...changes })) return;
    const keys = Object.keys(changes) as (keyof DatasetRecord)[];
    const before = Object.fromEntries(keys.map((key) => [key, record[key]]));
    const set = (fields: object): void =>
      this.#commit({ ...this.#all, datasets: changed(this.#all.datasets, id, fields) });
    this.#edits.perform({ ...step, apply: () => set(changes), revert: () => set(before) });
  }

  /** Deletes runs, and datasets with their runs, as one step. The queue stops any that are under way. */
  delete(ids: readonly string[]): void {
    const names = ids.map((id) => this.#find(id)[0].name);
    if (names.length === 0) return;
    const mark = (change: 'add' | 'delete'): void => {
      for (const id of ids) this.#deleted[change](id);
      this.#commitEdit(this.#all);
    };
    this.#edits.perform({
      label: names.length === 1 ? `Delete "${names[0]}"` : `Delete ${names.length} items`,
      apply: () => mark('add'),
      revert: () => mark('delete'),
    });
  }

  /** Fills a new project with what `openProject` unpacked into its folder. */
  load(origin: Origin): void {
    this.#origin = origin;
    this.#commit(origin.contents);
  }

  /** What `saveProject` needs. With another file than the project's own, this is Save As. */
  saveRequest(file: string): SaveRequest {
    const isOwn = this.#origin && realTarget(this.#origin.file) === realTarget(file);
    return {
      file: path.resolve(file),
      folder: this.folder,
      contents: this.#contents,
      origin: isOwn ? this.#origin : undefined,
    };
  }

  /** Changes made while the save went on are kept, and are still unsaved. */
  markSaved({ file, contents }: SaveRequest, { id, revision, merged }: SaveOutcome): void {
    this.#origin = { file, id, revision, contents: atRest(merged ?? contents) };
    if (!merged) return this.#commit(this.#all);
    const joined = mergeContents(contents, this.#contents, merged);
    this.#deleted.clear();
    this.#edits = new UndoHistory();
    this.#commit(joined);
  }

  /** Removes the working folder. */
  close(): void {
    removeWorkingFolder(this.folder);
  }

  #find(id: string): [DatasetRecord | RunRecord, readonly { name: string }[]] {
    for (const records of [this.#contents.datasets, this.#contents.runs]) {
      const record = records.find((candidate) => candidate.id === id);
      if (record) return [record, records];
    }
    throw new InputError('That is no longer in the project.');
  }

  #state(): WorkingState {
    return { contents: this.#contents, origin: this.#origin };
  }

  #show(all: ProjectContents): void {
    const stays = (id: string): boolean => !this.#deleted.has(id);
    const datasets = all.datasets.filter(({ id }) => stays(id));
    const shown = this.#contents.datasets;
    const unchanged =
      datasets.length === shown.length && datasets.every((record, at) => record === shown[at]);
    this.#all = all;
    this.#contents = {
      ...all,
      datasets: unchanged ? shown : datasets,
      runs: all.runs.filter(({ id, datasetId }) => stays(id) && stays(datasetId)),
    };
    this.#dirty = undefined;
  }

  /** An undo can bring back a name that a newer record has taken meanwhile. The newer one then gets a number. */
  #commitEdit(all: ProjectContents): void {
    this.#show(all);
    const { datasets, runs } = this.#contents;
    this.#commit({ ...all, datasets: namedApart(all.datasets, datasets), runs: namedApart(all.runs, runs) });
  }

  #commit(all: ProjectContents): void {
    this.#show(all);
    this.#journal.writeAll(this.#state());
    this.#listeners.emit();
  }
}

function changed<R extends { id: string }>(records: R[], id: string, changes: object): R[] {
  return records.map((record) => (record.id === id ? { ...record, ...changes } : record));
}

function namedApart<R extends { id: string; name: string }>(all: R[], shown: R[]): R[] {
  const taken = new Set<string>();
  let renamed = all;
  for (const { id, name } of shown) {
    if (taken.has(name)) renamed = changed(renamed, id, { name: freeName(name, renamed) });
    taken.add(name);
  }
  return renamed;
}
