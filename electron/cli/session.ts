import { existsSync } from 'node:fs';
import path from 'node:path';
import type { BackendChoice, BackendName } from '../common/backend/device.ts';
import { CancelFlag } from '../common/cancel-flag.ts';
import type { DatasetRecord } from '../common/dataset.ts';
import { CancelledError, InputError, toFailure, WeftError } from '../common/errors.ts';
import type { Monitor } from '../common/progress.ts';
import { PROJECT_EXTENSION, type ProjectContents } from '../common/project/manifest.ts';
import type { RunRecord } from '../common/run.ts';
import { Engine } from '../engine/api/engine.ts';
import { checkWritable, realTarget } from '../engine/project/file/replace-file.ts';
import { WAITING_FOR_LOCK } from '../engine/project/file/save-lock.ts';
import {
  readProjectFile,
  recoverProject,
  resumeCommand,
  writeProjectFile,
} from '../engine/project/project-files.ts';
import { Project } from '../engine/project/project.ts';
import { checkpointFolder } from '../engine/project/working/layout.ts';
import { prepareWorkingRoot } from '../engine/project/working/root.ts';
import { moveRecordFolder, syncSealed } from '../engine/project/working/seals.ts';
import { hasCheckpoint } from '../engine/runs/checkpoints.ts';
import { TimeLeft } from '../engine/runs/time-left.ts';
import type { Answer } from './action.ts';
import { backendChoiceOf } from './common-options.ts';
import type { Flags } from './flag-values.ts';
import { ProgressBar } from './progress-bar.ts';
import { sparkSettingsOf } from './spark.ts';
import { printNotice } from './terminal.ts';
import { reminderFor, reminderOfForgotten } from './waiting-work.ts';

export function isProjectFile(file: string): boolean {
  return path.extname(file).toLowerCase() === PROJECT_EXTENSION;
}

function checkTarget(file: string): void {
  if (!isProjectFile(file))
    throw new InputError(`A project's name ends in ${PROJECT_EXTENSION}, and ${file} does not.`);
  checkWritable(file);
}

/** By name, else by id, else by a name in another case. */
function recordNamed<R extends { id: string; name: string }>(records: R[], what: string, name: string): R {
  const alike = records.filter((record) => record.name.toLowerCase() === name.toLowerCase());
  const found =
    records.find((record) => record.name === name || record.id === name) ??
    (alike.length === 1 ? alike[0] : undefined);
  if (found) return found;
  throw new InputError(`The project has no ${what} called "${name}". It has: ${listNames(records)}.`);
}

export function listNames(records: { name: string }[]): string {
  return records.map(({ name }) => `"${name}"`).join(', ') || 'none';
}

/** One command's engine and project. */
export class CliSession {
  readonly engine: Engine;
  readonly flags: Flags;
  readonly choice: BackendChoice;
  /** Draws the progress bar, and carries Ctrl-C. Give it to `engine.perform`. */
  readonly monitor: Monitor;
  readonly workingRoot: string;
  /** Spent in opening and importing. */
  loadSeconds = 0;
  /** Printed if a disk fails what the command goes on to do. */
  answerSoFar: Answer | undefined;
  readonly #bar = new ProgressBar();
  /** The file that `save` writes. */
  #target: string | undefined;
  /** A project named as DATA, when `--project` is another. Records move from it as they are named. */
  #source: Project | undefined;
  /** The folders of the records that came from there. */
  readonly #brought: string[] = [];
  /** From a recovery, or the start of a save, until a save succeeds. The working folder then outlives the command. */
  #isSaveOwed = false;

  constructor(flags: Flags, cancel: CancelFlag) {
    this.flags = flags;
    this.choice = backendChoiceOf(flags);
    const spark = sparkSettingsOf(flags);
    // Nothing here says when one task ends and the next begins, so each stage is timed afresh.
    let timed: { stage: string; timeLeft: TimeLeft } | undefined;
    const report: Monitor['report'] = (progress) => {
      if (timed?.stage !== progress.stage) timed = { stage: progress.stage, timeLeft: new TimeLeft() };
      this.#bar.show(progress, timed.timeLeft.estimate(progress.fraction));
    };
    this.monitor = { cancel, report };
    this.workingRoot = prepareWorkingRoot();
    this.#remind(reminderOfForgotten(this.workingRoot));
    const project = Project.create(this.workingRoot, { durable: false });
    try {
      this.engine = new Engine(project, { oneWorker: true });
    } catch (error) {
      project.close();
      throw error;
    }
    this.engine.spark = spark;
    this.engine.runs.onLive((live) => live?.progress && this.#bar.show(live.progress, live.secondsLeft));
  }

  /** For one question, which the processor answers before a GPU has started. */
  get quickChoice(): BackendChoice & { backend: BackendName } {
    const { backend } = this.choice;
    return { ...this.choice, backend: backend === 'auto' ? 'cpu' : backend };
  }

  /** The project named as DATA, or else the one being worked in. */
  get available(): ProjectContents {
    return (this.#source ?? this.engine.project).contents;
  }

  notice(text: string): void {
    this.#bar.clear();
    printNotice(text);
  }

  async timeLoad<T>(load: () => Promise<T>): Promise<T> {
    const began = performance.now();
    return load().finally(() => (this.loadSeconds += (performance.now() - began) / 1000));
  }

  /** Opens the file that `save` will write, or gets ready to create it. */
  async openTarget(file: string): Promise<void> {
    checkTarget(file);
    this.#remind(reminderFor(this.workingRoot, file));
    await this.#aimAt(
      file,
      existsSync(file) ? await this.#read(file, true) : Project.create(this.workingRoot),
    );
  }

  /** As `openTarget`, with the work that an earlier command left. Says whether a dataset was found spoilt. */
  async recover(key: string, file: string): Promise<{ hasLostData: boolean }> {
    checkTarget(file);
    const { project, notices, hasLostData } = await recoverProject(
      this.engine,
      this.workingRoot,
      key,
      this.monitor,
    );
    for (const notice of notices) this.notice(notice);
    await this.#aimAt(file, project);
    this.#isSaveOwed = project.dirty;
    return { hasLostData };
  }

  /** Opens a project to read from. It is changed on disk only if it is also the target. */
  async openProject(file: string): Promise<void> {
    if (this.#target === undefined) {
      this.#remind(reminderFor(this.workingRoot, file));
      (await this.engine.replaceProject(await this.#read(file, false))).close();
    } else if (!existsSync(file) || realTarget(file) !== realTarget(this.#target))
      this.#source = await this.#read(file, true);
  }

  datasetNamed(name: string): DatasetRecord {
    const { id } = recordNamed(this.#both('datasets'), 'dataset', name);
    return this.#bringDataset(id);
  }

  runNamed(name: string): RunRecord {
    const run = recordNamed(this.#both('runs'), 'run', name);
    const { project } = this.engine;
    if (!project.contents.runs.some(({ id }) => id === run.id)) {
      this.#bringDataset(run.datasetId);
      this.#bringFolder(`runs/${run.id}`);
      project.addRun(run);
    }
    return run;
  }

  /** Queues the runs, and waits until all are done. */
  async run(requests: { datasetId: string; analysis: string; parameters: Flags }[]): Promise<RunRecord[]> {
    this.monitor.cancel.throwIfCancelled();
    const started = this.engine.runs.start(requests.map((request) => ({ ...request, choice: this.choice })));
    return this.finish(started.map(({ id }) => id));
  }

  /** Each of these queued runs as it ends, and then any that the queue adds to retrain a sweep's winner. */
  async *endings(ids: string[]): AsyncGenerator<RunRecord> {
    const { runs, project } = this.engine;
    const earlier = new Set(project.contents.runs.map(({ id }) => id));
    for (const id of ids) yield await runs.ended(id);
    for (const { id } of project.contents.runs) if (!earlier.has(id)) yield await runs.ended(id);
  }

  /** Throws for the first of these queued runs that fails, after saving whatever is worth keeping. */
  async finish(ids: string[]): Promise<RunRecord[]> {
    const finished: RunRecord[] = [];
    for await (const run of this.endings(ids)) {
      if (run.status === 'done') {
        finished.push(run);
        continue;
      }
      await this.engine.runs.interruptAll();
      const resumable =
        run.failure?.code !== 'input' && hasCheckpoint(checkpointFolder(this.engine.project.folder, run.id));
      if (this.#target && (resumable || finished.length > 0)) {
        await this.save();
        const command = resumeCommand(this.#target, ...(run.failure ? ['--run', run.name] : []));
        this.notice(`The work so far is saved. To go on: ${command}`);
      }
      throw run.failure ? new WeftError(run.failure.code, run.failure.message) : new CancelledError();
    }
    return finished;
  }

  /**
   * Writes the `--project` file, if there is one. Ctrl-C stops only a wait for another program's save. After this, a
   * dataset may have another id: that of the same data, saved meanwhile by another command.
   */
  async save(): Promise<void> {
    const file = this.#target;
    if (file === undefined || !this.engine.project.dirty) return;
    const cancel = new CancelFlag();
    const report: Monitor['report'] = (progress) => {
      if (progress.stage === WAITING_FOR_LOCK && this.monitor.cancel.cancelled) cancel.cancel();
      this.monitor.report(progress);
    };
    this.#isSaveOwed = true;
    const { merged, notices } = await writeProjectFile(
      this.engine,
      file,
      { cancel, report },
      { joinsTwins: true },
    ).catch((error: unknown) => this.#failKeepingWork(file, error));
    this.#isSaveOwed = false;
    for (const notice of notices) this.notice(notice);
    if (merged)
      this.notice(`${file} was changed meanwhile by another program. It now holds the work of both.`);
  }

  /** For a command that has failed: whatever it finished before that is still saved. */
  async saveFinishedRuns(): Promise<void> {
    const isOwn = ({ id }: RunRecord): boolean => !this.#brought.includes(`runs/${id}`);
    if (this.#target === undefined || this.#isSaveOwed || !this.engine.project.unsavedResults.some(isOwn))
      return;
    await this.engine.runs.interruptAll();
    await this.save().then(
      () => this.notice(`What was finished is saved in ${this.#target}.`),
      (error: unknown) => toFailure(error).code === 'cancelled' || this.notice(toFailure(error).message),
    );
  }

  async close(): Promise<void> {
    await this.engine.close();
    this.#bar.clear();
    if (this.#isSaveOwed) await this.engine.project.leave();
    else this.engine.project.close();
    this.#source?.close();
  }

  async #failKeepingWork(file: string, error: unknown): Promise<never> {
    const { project } = this.engine;
    await project.secure();
    const kept = project.recoveryProblem
      ? `${project.recoveryProblem} The last of the work may be missing from ${this.workingRoot}.`
      : `The work is kept in ${this.workingRoot}.`;
    const remedy = `${kept} To save it: ${resumeCommand(file)}`;
    const { code, message } = toFailure(error);
    if (code !== 'cancelled')
      throw new WeftError(
        'storage',
        `${message}\n${remedy}\nTo save it elsewhere, add --save-as OTHER${PROJECT_EXTENSION}`,
      );
    this.notice(remedy);
    throw error;
  }

  #remind(reminder: string | undefined): void {
    if (reminder) this.notice(reminder);
  }

  async #aimAt(file: string, project: Project): Promise<void> {
    project.bindTo(file);
    (await this.engine.replaceProject(project)).close();
    this.#target = file;
  }

  #read(file: string, durable: boolean): Promise<Project> {
    return this.timeLoad(() =>
      readProjectFile(this.engine, this.workingRoot, file, this.monitor, { durable }),
    );
  }

  #both<Kind extends 'datasets' | 'runs'>(kind: Kind): ProjectContents[Kind][number][] {
    const records = [...(this.#source?.contents[kind] ?? []), ...this.engine.project.contents[kind]];
    return records.filter(({ id }, at) => records.findIndex((other) => other.id === id) === at);
  }

  #bringDataset(id: string): DatasetRecord {
    const { project } = this.engine;
    const own = project.contents.datasets.find((dataset) => dataset.id === id);
    if (own) return own;
    this.#bringFolder(`datasets/${id}`);
    return project.addDataset(this.available.datasets.find((dataset) => dataset.id === id)!);
  }

  #bringFolder(recordFolder: string): void {
    const { folder } = this.engine.project;
    moveRecordFolder(this.#source!.folder, folder, recordFolder);
    this.#brought.push(recordFolder);
    // The target has no saved copy of it. A sync that fails shows when the save checks the files.
    syncSealed(folder, recordFolder).catch(() => undefined);
  }
}
