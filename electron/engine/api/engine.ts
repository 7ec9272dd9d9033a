import path from 'node:path';
import type { BackendChoice } from '../../common/backend/device.ts';
import { CancelFlag } from '../../common/cancel-flag.ts';
import { Listeners } from '../../common/listeners.ts';
import type { SparkSettings } from '../../common/spark/settings.ts';
import { loadAddon } from '../devices/native/addon.ts';
import { wakeDevice } from '../devices/wake.ts';
import type { Project } from '../project/project.ts';
import { RunQueue } from '../runs/run-queue.ts';
import { Lane } from './workers/lane.ts';
import type { GpuRelay } from './workers/messages.ts';
import { usualWorkerEntry } from './spare-worker.ts';
import type { TaskOrder } from './workers/task-worker.ts';

/**
 * Work in one lane never waits for another's. `runs` has one thread, and belongs to the queue. `files` (import,
 * save, export) and `queries` (pages, summaries) have two each, so await a task if the next must come after it.
 */
export type LaneName = 'runs' | 'files' | 'queries';

type TaskOptions = Partial<Omit<TaskOrder, 'name' | 'input'>>;

export interface EngineOptions {
  workerEntry?: string;
  /** Without it, workers find WebGPU in Dawn. */
  relayGpu?: GpuRelay;
  /** One thread serves every lane. For a caller that does one thing at a time, and would only pay to start more. */
  oneWorker?: boolean;
}

/** What the calls stand on. Its own thread keeps records, and never computes. */
export class Engine {
  readonly runs: RunQueue;
  /** For each run that asks for Spark, as it starts. */
  spark: SparkSettings = { conf: [] };
  /** A second project: one that is about to replace the first, or one that records are brought from. */
  beside: Project | undefined;
  readonly #remembered = new Map<string, unknown>();
  #lastInLine: Promise<unknown> = Promise.resolve();
  readonly #lanes: Record<LaneName, Lane>;
  readonly #listeners = new Listeners();
  #project: Project;
  #unwatch: () => void;

  constructor(project: Project, { workerEntry = usualWorkerEntry, relayGpu, oneWorker }: EngineOptions = {}) {
    loadAddon();
    const runs = new Lane(workerEntry, 1, relayGpu);
    const other = (): Lane => (oneWorker ? runs : new Lane(workerEntry, 2, relayGpu));
    this.#lanes = { runs, files: other(), queries: other() };
    this.#project = project;
    this.#unwatch = project.onChange(() => this.#listeners.emit());
    this.runs = new RunQueue(this, (request, options) =>
      this.perform('runs', 'runs.execute', { ...request, spark: this.spark }, options),
    );
  }

  get project(): Project {
    return this.#project;
  }

  get workingRoot(): string {
    return path.dirname(this.#project.folder);
  }

  /** Tells of every change to the current project, and of its replacement. */
  onProjectChange(listener: () => void): () => void {
    return this.#listeners.add(listener);
  }

  /** Runs a task in a worker. It rejects with a WeftError, whose code is `cancelled` if the flag stopped it. */
  perform<Output>(lane: LaneName, name: string, input: unknown, options: TaskOptions = {}): Promise<Output> {
    const { cancel = new CancelFlag(), report = () => {}, onEvent = () => {} } = options;
    return this.#lanes[lane].perform({ name, input, cancel, report, onEvent }) as Promise<Output>;
  }

  /** Starts the thread and the device that a run will need. */
  wake(choice?: BackendChoice): void {
    this.#lanes.runs.wake();
    wakeDevice(choice);
  }

  /** For what is worked out from a dataset or a finished run, which never change. */
  async remember<T>(key: string, make: () => Promise<T>): Promise<T> {
    if (!this.#remembered.has(key)) this.#remembered.set(key, await make());
    return this.#remembered.get(key) as T;
  }

  /** Waits for all that was given here before. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    return (this.#lastInLine = this.#lastInLine.then(work, work));
  }

  /** Interrupts the runs and cancels the tasks first. Returns the old project, for the caller to close. */
  async replaceProject(project: Project): Promise<Project> {
    await this.#stopWork((lane) => lane.clear());
    const old = this.#project;
    this.#unwatch();
    this.#project = project;
    this.#unwatch = project.onChange(() => this.#listeners.emit());
    this.#listeners.emit();
    return old;
  }

  /** Interrupts the runs and ends the workers. The project stays open. */
  async close(): Promise<void> {
    await this.#stopWork((lane) => lane.close());
    this.#unwatch();
  }

  async #stopWork(stop: (lane: Lane) => Promise<void>): Promise<void> {
    await Promise.all([this.runs.interruptAll(), ...[...new Set(Object.values(this.#lanes))].map(stop)]);
  }
}
