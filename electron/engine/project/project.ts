import { rm } from 'node:fs/promises';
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
import { explainFileError } from '../../system/file-errors.ts';
import { realTarget } from '../../system/replace-file.ts';
import type { SaveOutcome, SaveRequest } from './file/save-project.ts';
import { mergeContents } from './merge.ts';
import { UndoHistory, type Edit } from './undo-history.ts';
import {
  abandonFolder,
  claimFolder,
  createWorkingFolder,
  removeLeftovers,
  removeWorkingFolder,
} from './working/folders.ts';
import { copyOutQuietly } from './working/held-entries.ts';
import { Journal, readJournal, type WorkingState } from './working/journal.ts';
import { checkpointFolder, type ProjectSnapshot } from './working/layout.ts';
import { deferSyncing, makeDurable, removeSeal, resumeSyncing } from './working/seals.ts';

/** A chart's newest points may be lost in a crash: a resumed run gets its own from its checkpoint. */
const HISTORY_INTERVAL_MS = 1000;
/** A project that stays open gathers work, which must not depend on what other programs do to its file. */
const COPY_OUT_AFTER_MS = 5000;
/** How much of its first work a project that `syncsLate` could lose to a power cut. */
const SYNC_AFTER_MS = 5000;

export interface ProjectOptions {
  /** False for work that will never be saved: nothing is then done to keep it through a crash. */
  durable?: boolean;
  /** For a command or a script, which mostly saves or ends before a sync of its working files would be of use. */
  syncsLate?: boolean;
}

/** An open project, in its working folder. Only the engine's own thread changes it. */
export class Project {
  readonly folder: string;
  /** Deleted records stay here, and their arrays on disk, until the project closes: that is all that undo needs. */
  #all = noContents;
  readonly #deleted = new Set<string>();
  #contents = noContents;
  #origin: Origin | undefined;
  #destination: string | undefined;
  #dirty: boolean | undefined;
  #edits = new UndoHistory();
  readonly #journal: Journal | undefined;
  #historyDueAt = 0;
  #syncTimer: NodeJS.Timeout | undefined;
  #catchingUp: Promise<void> | undefined;
  readonly #listeners = new Listeners();

  private constructor(folder: string, { durable = true, syncsLate }: ProjectOptions = {}) {
    this.folder = folder;
    if (!durable) return;
    makeDurable(folder);
    if (syncsLate) deferSyncing(folder);
    this.#journal = new Journal(folder);
  }

  /** An empty project, in a new folder under `workingRoot`. */
  static create(workingRoot: string, options?: ProjectOptions): Project {
    try {
      return new Project(createWorkingFolder(workingRoot), options);
    } catch (error) {
      throw explainFileError(error, `Could not make a working folder in ${workingRoot}`);
    }
  }

  /** Runs that were under way become `interrupted`. Its files are not checked yet: `recoverProject` does both. */
  static recover(workingRoot: string, key: string): Project {
    const folder = claimFolder(workingRoot, key);
    try {
      const project = new Project(folder);
      const state = readJournal(folder);
      [project.#origin, project.#destination] = [state?.origin, state?.destination];
      project.#commit(atRest(state?.contents ?? noContents));
      removeLeftovers(project.snapshot());
      return project;
    } catch (error) {
      abandonFolder(folder);
      throw explainFileError(error, 'Could not take up that work');
    }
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

  /** The finished runs that its file does not hold as such. */
  get unsavedResults(): RunRecord[] {
    const saved = new Set(
      this.#origin?.contents.runs.flatMap(({ id, status }) => (status === 'done' ? id : [])),
    );
    return this.#contents.runs.filter(({ id, status }) => status === 'done' && !saved.has(id));
  }

  get edits(): Pick<UndoHistory, 'undo' | 'redo' | 'undoLabel' | 'redoLabel'> {
    return this.#edits;
  }

  /** Why the latest changes would not survive a crash; null when they would. */
  get recoveryProblem(): string | null {
    const problem = this.#journal?.problem;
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
    this.#syncSoon();
    return added;
  }

  addRun(record: RunRecord): void {
    this.addRuns([record]);
  }

  addRuns(records: RunRecord[]): void {
    this.#show({ ...this.#all, runs: [...this.#all.runs, ...records] });
    this.#syncSoon();
    this.#journal?.writeRuns(records, this.#state());
    void this.#journal?.sync();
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
    const onlyHistory = Object.keys(changes).every((key) => key === 'history' || key === 'seconds');
    if (!onlyHistory || performance.now() >= this.#historyDueAt) {
      this.#historyDueAt = performance.now() + HISTORY_INTERVAL_MS;
      this.#journal?.writeRuns(runs, this.#state());
    }
    if (changes.status === 'done') void this.#dropCheckpoints(ids);
    else if (!onlyHistory) void this.#journal?.sync();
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
      // Typing and erasing are undone apart, so that a note which is wiped can be had back.
      key: `note ${runId} ${note.length > run.note.length ? 'typed' : 'erased'}`,
      apply: () => this.updateRun(runId, { note }),
      revert: () => this.updateRun(runId, { note: run.note }),
    });
  }

  /** Changes what a dataset's record says of its rows, and the `results` of runs that repeat it, as one step to undo. */
  editDataset(
    id: string,
    changes: Partial<DatasetRecord>,
    step: Pick<Edit, 'label' | 'key'>,
    results: Record<string, RunRecord['result']> = {},
  ): void {
    const record = datasetIn(this.#contents, id);
    if (sameRecord(record, { ...record, ...changes })) return;
    const keys = Object.keys(changes) as (keyof DatasetRecord)[];
    const before = Object.fromEntries(keys.map((key) => [key, record[key]]));
    const earlier = Object.fromEntries(
      this.#all.runs.filter((run) => run.id in results).map((run) => [run.id, run.result]),
    );
    const set = (fields: object, given: typeof results): void =>
      this.#commit({
        ...this.#all,
        datasets: changed(this.#all.datasets, id, fields),
        runs: this.#all.runs.map((run) => (run.id in given ? { ...run, result: given[run.id]! } : run)),
      });
    this.#edits.perform({ ...step, apply: () => set(changes, results), revert: () => set(before, earlier) });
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

  /** Fills a new project with what `openProject` found. */
  load(origin: Origin, { staysOpen = false }: { staysOpen?: boolean } = {}): void {
    this.#origin = origin;
    if (this.#journal)
      setTimeout(
        () => void copyOutQuietly(this.folder, { keepsAlive: false }),
        staysOpen ? 0 : COPY_OUT_AFTER_MS,
      ).unref();
    this.#commit(origin.contents);
  }

  /** Makes `file` its own. A save will add to what that holds, whether it exists already or is made meanwhile. */
  bindTo(file: string): void {
    if (this.#isOwn(file)) return;
    this.#origin = { file: path.resolve(file), id: null, revision: null, contents: noContents };
    this.setDestination(undefined);
  }

  /** Names the file that `weft resume` will find this work by, until a save succeeds. */
  setDestination(file: string | undefined): void {
    this.#destination = file;
    this.#commit(this.#all);
  }

  /** For records whose files are spoilt: a run can be computed again, and a dataset goes with its runs. */
  giveUp(recordFolders: readonly string[]): void {
    if (recordFolders.length === 0) return;
    const withoutLostData = (contents: ProjectContents): ProjectContents => ({
      ...contents,
      datasets: contents.datasets.filter(({ id }) => !recordFolders.includes(`datasets/${id}`)),
      runs: contents.runs.filter(({ datasetId }) => !recordFolders.includes(`datasets/${datasetId}`)),
    });
    // Forgotten on both sides, or the next save would take it for a deletion.
    this.#origin &&= { ...this.#origin, revision: null, contents: withoutLostData(this.#origin.contents) };
    const kept = withoutLostData(this.#all);
    const runs = kept.runs.map((run): RunRecord =>
      recordFolders.includes(`runs/${run.id}`) ? { ...run, status: 'interrupted', result: null } : run,
    );
    this.#commit({ ...kept, runs });
    removeLeftovers(this.snapshot());
    for (const name of recordFolders) removeSeal(this.folder, name);
  }

  /** What `saveProject` needs. With another file than the project's own, this is Save As. */
  saveRequest(file: string): SaveRequest {
    this.#edits.endStep();
    return {
      file: path.resolve(file),
      folder: this.folder,
      contents: this.#contents,
      origin: this.#isOwn(file) ? this.#origin : undefined,
      savedFile: this.file,
    };
  }

  /** Changes made while the save went on are kept, and are still unsaved. */
  markSaved({ file, contents }: SaveRequest, { id, revision, stamp, merged }: SaveOutcome): void {
    this.#origin = { file, id, revision, stamp, contents: atRest(merged ?? contents) };
    this.#destination = undefined;
    if (!merged) return this.#commit(this.#all);
    const joined = mergeContents(contents, this.#contents, merged);
    this.#deleted.clear();
    this.#edits = new UndoHistory();
    this.#commit(joined);
  }

  /** Resolves once its records are on the disk, or `recoveryProblem` says why they are not. */
  async secure(): Promise<void> {
    await this.#catchUp();
    await this.#journal?.sync();
    if (!this.#journal?.problem) return;
    this.#journal.writeAll(this.#state());
    await this.#journal.sync();
  }

  /** Closes it, and leaves its unsaved work to be recovered. */
  async leave(): Promise<void> {
    await this.secure();
    await copyOutQuietly(this.folder);
    abandonFolder(this.folder);
  }

  /** Removes the working folder. Only for work that is saved, or that the user has discarded. */
  close(): void {
    clearTimeout(this.#syncTimer);
    removeWorkingFolder(this.folder);
  }

  #isOwn(file: string): boolean {
    return this.#origin !== undefined && realTarget(this.#origin.file) === realTarget(file);
  }

  #syncSoon(): void {
    this.#syncTimer ??= setTimeout(() => void this.#catchUp(), SYNC_AFTER_MS).unref();
  }

  /** If it fails, a recovery still tells the spoilt files by their seals. */
  #catchUp(): Promise<void> {
    return (this.#catchingUp ??= resumeSyncing(this.folder).catch(() => undefined));
  }

  /** A checkpoint goes only once the result that replaces it would outlast a power cut. */
  async #dropCheckpoints(ids: readonly string[]): Promise<void> {
    await this.#journal?.sync();
    if (this.#journal?.problem) return;
    await Promise.allSettled(ids.map((id) => rm(checkpointFolder(this.folder, id), { recursive: true })));
  }

  #find(id: string): [DatasetRecord | RunRecord, readonly { name: string }[]] {
    for (const records of [this.#contents.datasets, this.#contents.runs]) {
      const record = records.find((candidate) => candidate.id === id);
      if (record) return [record, records];
    }
    throw new InputError('That is no longer in the project.');
  }

  #state(): WorkingState {
    return { contents: this.#contents, origin: this.#origin, destination: this.#destination };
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
    this.#journal?.writeAll(this.#state());
    void this.#journal?.sync();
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
