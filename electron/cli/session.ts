import { existsSync } from 'node:fs';
import path from 'node:path';
import { searchOf } from '../analyses/recommenders/best/results.ts';
import { canGoOn } from '../analyses/recommenders/best/suggestion.ts';
import { specOf } from '../analyses/specs.ts';
import type { BackendChoice, BackendName } from '../common/backend/device.ts';
import { CancelFlag } from '../common/cancel-flag.ts';
import type { DatasetRecord } from '../common/dataset.ts';
import { CancelledError, InputError, toFailure, WeftError } from '../common/errors.ts';
import type { Monitor } from '../common/progress.ts';
import { PROJECT_EXTENSION, type ProjectContents } from '../common/project/manifest.ts';
import { WAITING_FOR_LOCK, resumeCommand } from '../common/project/state.ts';
import type { RunRecord } from '../common/run.ts';
import { TimeLeft } from '../common/time-left.ts';
import { openApi, type Api } from '../engine/api/api.ts';
import { checkWritable, realTarget } from '../system/replace-file.ts';
import type { RunInput } from '../engine/api/calls/runs.ts';
import type { Flags } from './flag-values.ts';
import { ProgressBar } from './progress-bar.ts';
import { printNotice } from './terminal.ts';
import { reminderFor } from './waiting-work.ts';

export interface Answer {
  /** What `--json` prints as `result`. */
  result: unknown;
  /** What people read. Make it with the functions of terminal.ts. */
  text: string;
  /** The processor by default. */
  backend?: BackendName;
  /** The session's own loading is added to `load`. By default, all the rest of the time is `compute`. */
  seconds?: { load: number; compute: number };
}

export function isProjectFile(file: string): boolean {
  return path.extname(file).toLowerCase() === PROJECT_EXTENSION;
}

function checkTarget(file: string): void {
  if (!isProjectFile(file))
    throw new InputError(`A project's name ends in ${PROJECT_EXTENSION}, and ${file} does not.`);
  checkWritable(file);
}

/** One command's engine and project. */
export class CliSession {
  /** Its calls draw the progress bar, and stop at Ctrl-C. */
  readonly api: Api;
  readonly flags: Flags;
  readonly choice: BackendChoice;
  readonly monitor: Monitor;
  /** Spent in opening and importing. */
  loadSeconds = 0;
  /** Printed if a disk fails what the command goes on to do. */
  answerSoFar: Answer | undefined;
  /** A search answered Ctrl-C with its best so far. The command prints and saves that, and still ends as interrupted. */
  hasStoppedSearch = false;
  readonly #bar = new ProgressBar();
  /** The file that `save` writes. */
  #target: string | undefined;
  /** A project named as DATA, when `--project` is another. Records move from it as they are named. */
  #source: ProjectContents | undefined;
  /** From a recovery, or the start of a save, until a save succeeds. The working folder then outlives the command. */
  #isSaveOwed = false;

  constructor(flags: Flags, choice: BackendChoice, cancel: CancelFlag) {
    this.flags = flags;
    this.choice = choice;
    // Nothing here says when one task ends and the next begins, so each stage is timed afresh.
    let timed: { stage: string; timeLeft: TimeLeft } | undefined;
    const report: Monitor['report'] = (progress) => {
      if (timed?.stage !== progress.stage) timed = { stage: progress.stage, timeLeft: new TimeLeft() };
      this.#bar.show(progress, timed.timeLeft.estimate(progress.fraction));
    };
    this.monitor = { cancel, report };
    this.api = openApi({ durable: false, oneWorker: true, monitor: this.monitor });
    this.api.onLive((live) => live?.progress && this.#bar.show(live.progress, live.secondsLeft));
  }

  /** For one question, which the processor answers before a GPU has started. */
  get quickChoice(): BackendChoice & { backend: BackendName } {
    const { backend } = this.choice;
    return { ...this.choice, backend: backend === 'auto' ? 'cpu' : backend };
  }

  /** The project named as DATA, or else the one being worked in. */
  get available(): ProjectContents {
    return this.#source ?? this.api.records;
  }

  notice(text: string | undefined): void {
    if (text === undefined) return;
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
    this.notice(await reminderFor(this.api, file));
    await this.#read(existsSync(file) ? file : undefined, true);
    await this.#aimAt(file);
  }

  /** As `openTarget`, with the work that an earlier command left. Says whether a dataset was found spoilt. */
  async recover(key: string, file: string): Promise<{ hasLostData: boolean }> {
    checkTarget(file);
    const { notices, hasLostData } = await this.api.project.readAbandoned({ key });
    for (const notice of notices) this.notice(notice);
    await this.#aimAt(file);
    this.#isSaveOwed = this.api.state.dirty;
    return { hasLostData };
  }

  /** Opens a project to read from. It is changed on disk only if it is also the target. */
  async openProject(file: string): Promise<void> {
    if (this.#target === undefined) {
      this.notice(await reminderFor(this.api, file));
      await this.#read(file, false);
      await this.api.project.enter({});
    } else if (!existsSync(file) || realTarget(file) !== realTarget(this.#target))
      this.#source = await this.#read(file, true);
  }

  datasetOf({ datasetId }: RunRecord): DatasetRecord {
    return this.api.records.datasets.find(({ id }) => id === datasetId)!;
  }

  datasetNamed(name: string): Promise<DatasetRecord> {
    return this.api.project.findDataset({ name });
  }

  runNamed(name: string): Promise<RunRecord> {
    return this.api.project.findRun({ name });
  }

  /** Queues the run, and waits until it is done. */
  async run(request: RunInput): Promise<RunRecord> {
    this.monitor.cancel.throwIfCancelled();
    return (await this.finish(await this.api.runs.start([{ ...request, choice: this.choice }])))[0]!;
  }

  /** Each of these queued runs as it ends, and then any that the queue adds to retrain a sweep's winner. */
  async *endings(ids: string[]): AsyncGenerator<RunRecord> {
    const { api } = this;
    const earlier = new Set(api.records.runs.map(({ id }) => id));
    // Ctrl-C may have come while they were being queued.
    if (this.monitor.cancel.cancelled) await api.runs.interrupt();
    for (const id of ids) yield await api.runs.ended({ id });
    for (const { id } of api.records.runs) if (!earlier.has(id)) yield await api.runs.ended({ id });
  }

  /** Throws for the first of these queued runs that fails, after saving whatever is worth keeping. */
  async finish(ids: string[]): Promise<RunRecord[]> {
    const finished: RunRecord[] = [];
    for await (const run of this.endings(ids)) {
      if (run.status === 'done') {
        finished.push(run);
        this.#noteSearchEnd(run);
        continue;
      }
      await this.api.runs.interrupt();
      const resumable = run.failure?.code !== 'input' && (await this.api.runs.hasCheckpoint(run));
      const kept = specOf(run)?.keptIfStopped?.(run);
      if (kept) this.notice(`When it stopped, ${kept.name} was ${kept.value}.`);
      if (this.#target && (resumable || kept || finished.length > 0)) {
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
    if (file === undefined || !this.api.state.dirty) return;
    const cancel = new CancelFlag();
    const report: Monitor['report'] = (progress) => {
      if (progress.stage === WAITING_FOR_LOCK && this.monitor.cancel.cancelled) cancel.cancel();
      this.monitor.report(progress);
    };
    this.#isSaveOwed = true;
    const { merged, notices } = await this.api.project
      .write({ file, joinsTwins: true }, { cancel, report })
      .catch((error: unknown) => this.#failKeepingWork(file, error));
    this.#isSaveOwed = false;
    for (const notice of notices) this.notice(notice);
    if (merged)
      this.notice(`${file} was changed meanwhile by another program. It now holds the work of both.`);
  }

  /** For a command that has failed: whatever it finished before that is still saved. */
  async saveFinishedRuns(): Promise<void> {
    const isOwn = ({ id }: RunRecord): boolean => !this.#source?.runs.some((run) => run.id === id);
    if (this.#target === undefined || this.#isSaveOwed) return;
    if (!(await this.api.project.unsavedResults()).some(isOwn)) return;
    await this.api.runs.interrupt();
    await this.save().then(
      () => this.notice(`What was finished is saved in ${this.#target}.`),
      (error: unknown) => toFailure(error).code === 'cancelled' || this.notice(toFailure(error).message),
    );
  }

  async close(): Promise<void> {
    await this.api.close({ keepsWork: this.#isSaveOwed }).finally(() => this.#bar.clear());
  }

  #noteSearchEnd(run: RunRecord): void {
    this.hasStoppedSearch ||= searchOf(run)?.end === 'stopped';
    if (this.#target && canGoOn(run, this.api.records.runs))
      this.notice(`To go on searching: ${resumeCommand(this.#target, '--run', run.name)}`);
  }

  async #failKeepingWork(file: string, error: unknown): Promise<never> {
    await this.api.project.secure();
    const { recoveryProblem } = this.api.state;
    const kept = recoveryProblem
      ? `${recoveryProblem} The last of the work may be missing from ${this.api.workingRoot}.`
      : `The work is kept in ${this.api.workingRoot}.`;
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

  async #aimAt(file: string): Promise<void> {
    await this.api.project.enter({ savesTo: file });
    this.#target = file;
  }

  #read(file: string | undefined, durable: boolean): Promise<ProjectContents> {
    return this.timeLoad(() => this.api.project.read({ file, durable }));
  }
}
