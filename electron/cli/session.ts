import { existsSync, mkdirSync, renameSync } from 'node:fs';
import path from 'node:path';
import type { BackendChoice, BackendName } from '../common/backend/device.ts';
import type { CancelFlag } from '../common/cancel-flag.ts';
import { shellQuote } from '../common/command-line.ts';
import type { DatasetRecord } from '../common/dataset.ts';
import { CancelledError, InputError, WeftError } from '../common/errors.ts';
import type { Monitor } from '../common/progress.ts';
import { PROJECT_EXTENSION, type ProjectContents } from '../common/project/manifest.ts';
import type { RunRecord } from '../common/run.ts';
import { Engine } from '../engine/engine.ts';
import { noContents } from '../engine/project/contents.ts';
import { checkWritable, realTarget } from '../engine/project/file/replace-file.ts';
import { readProjectFile, writeProjectFile } from '../engine/project/project-files.ts';
import { Project } from '../engine/project/project.ts';
import { checkpointFolder, datasetFolder, runFolder } from '../engine/project/working/layout.ts';
import { prepareWorkingRoot } from '../engine/project/working/root.ts';
import { hasCheckpoint } from '../engine/runs/checkpoints.ts';
import { TimeLeft } from '../engine/runs/time-left.ts';
import { backendChoiceOf } from './common-options.ts';
import type { Flags } from './flag-values.ts';
import { ProgressBar } from './progress-bar.ts';
import { sparkSettingsOf } from './spark.ts';
import { printNotice } from './terminal.ts';

export function isProjectFile(file: string): boolean {
  return path.extname(file).toLowerCase() === PROJECT_EXTENSION;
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
  readonly #bar = new ProgressBar();
  /** The file that `save` writes. */
  #target: string | undefined;
  /** A project named as DATA, when `--project` is another. Records move from it as they are named. */
  #source: Project | undefined;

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
    const project = Project.create(this.workingRoot);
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
  async openTarget(file: string, recover?: () => Project): Promise<void> {
    if (!isProjectFile(file))
      throw new InputError(`A project's name ends in ${PROJECT_EXTENSION}, and ${file} does not.`);
    checkWritable(file);
    const project = recover?.() ?? (existsSync(file) ? await this.#read(file) : undefined);
    if (project) (await this.engine.replaceProject(project)).close();
    else
      this.engine.project.load({ file: path.resolve(file), id: null, revision: null, contents: noContents });
    this.#target = file;
  }

  /** Opens a project to read from. It is changed on disk only if it is also the target. */
  async openProject(file: string): Promise<void> {
    if (this.#target === undefined) (await this.engine.replaceProject(await this.#read(file))).close();
    else if (!existsSync(file) || realTarget(file) !== realTarget(this.#target))
      this.#source = await this.#read(file);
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
      this.#bringFolder(runFolder, run.id);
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

  /** Throws for the first of these queued runs that fails, after saving whatever is worth keeping. */
  async finish(ids: string[]): Promise<RunRecord[]> {
    const finished: RunRecord[] = [];
    for (const id of ids) {
      const run = await this.engine.runs.ended(id);
      if (run.status === 'done') {
        finished.push(run);
        continue;
      }
      await this.engine.runs.interruptAll();
      const resumable =
        run.failure?.code !== 'input' && hasCheckpoint(checkpointFolder(this.engine.project.folder, id));
      if (this.#target && (resumable || finished.length > 0)) {
        await this.save();
        const words = ['weft', 'resume', this.#target, ...(run.failure ? ['--run', run.name] : [])];
        this.notice(`The work so far is saved. To go on: ${words.map(shellQuote).join(' ')}`);
      }
      throw run.failure ? new WeftError(run.failure.code, run.failure.message) : new CancelledError();
    }
    return finished;
  }

  /** Writes the `--project` file, if there is one. Ctrl-C does not stop this, since it would lose the work. */
  async save(): Promise<void> {
    if (this.#target === undefined || !this.engine.project.dirty) return;
    const { merged } = await writeProjectFile(this.engine, this.#target, { report: this.monitor.report });
    if (merged)
      this.notice(`${this.#target} was changed meanwhile by another program. It now holds the work of both.`);
  }

  async close(): Promise<void> {
    await this.engine.close();
    this.#bar.clear();
    this.engine.project.close();
    this.#source?.close();
  }

  #read(file: string): Promise<Project> {
    return this.timeLoad(() => readProjectFile(this.engine, this.workingRoot, file, this.monitor));
  }

  #both<Kind extends 'datasets' | 'runs'>(kind: Kind): ProjectContents[Kind][number][] {
    const records = [...(this.#source?.contents[kind] ?? []), ...this.engine.project.contents[kind]];
    return records.filter(({ id }, at) => records.findIndex((other) => other.id === id) === at);
  }

  #bringDataset(id: string): DatasetRecord {
    const { project } = this.engine;
    const own = project.contents.datasets.find((dataset) => dataset.id === id);
    if (own) return own;
    this.#bringFolder(datasetFolder, id);
    return project.addDataset(this.available.datasets.find((dataset) => dataset.id === id)!);
  }

  #bringFolder(locate: (workingFolder: string, id: string) => string, id: string): void {
    const [from, to] = [locate(this.#source!.folder, id), locate(this.engine.project.folder, id)];
    mkdirSync(path.dirname(to), { recursive: true });
    if (existsSync(from)) renameSync(from, to);
  }
}
