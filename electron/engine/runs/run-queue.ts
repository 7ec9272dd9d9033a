import { setImmediate as nextTask } from 'node:timers/promises';
import type { BackendChoice } from '../../common/backend/device.ts';
import { CancelFlag } from '../../common/cancel-flag.ts';
import { CancelledError, InputError, toFailure } from '../../common/errors.ts';
import { dueForRetraining, withoutValidation } from '../../analyses/experiments/retrain.ts';
import { Listeners } from '../../common/listeners.ts';
import { canResume, isActive, type HistoryPoint, type LiveRun, type RunRecord } from '../../common/run.ts';
import { datasetIn, runIn } from '../project/contents.ts';
import type { ProjectSnapshot } from '../project/working/layout.ts';
import type { Monitor } from '../../common/progress.ts';
import { TimeLeft } from '../../common/time-left.ts';
import { Throttle } from './throttle.ts';
import { draftRun, nameRuns, type RunDraft, type RunRequest } from './new-run.ts';
import type { Project } from '../project/project.ts';
import type { RunEvent } from './execute-run.ts';
import type { Executed, RunOrder } from './executors.ts';

const HISTORY_INTERVAL_MS = 150;
const CHECKED_AT_ONCE = 50;

/** Where the queue finds the project, which may be replaced. */
interface ProjectHolder {
  readonly project: Project;
  onProjectChange(listener: () => void): () => void;
}

/** Hands a run to its executor, in a worker. */
type Dispatch = (
  order: RunOrder,
  observer: Monitor & { onEvent(event: RunEvent): void },
) => Promise<Executed>;

interface Running {
  id: string;
  cancel: CancelFlag;
  /** What its status becomes if the flag stops it. */
  stoppedAs: 'cancelled' | 'interrupted';
  ended?: Promise<void>;
}

/** Executes the current project's queued runs one after another, and keeps their records up to date. */
export class RunQueue {
  readonly #holder: ProjectHolder;
  readonly #dispatch: Dispatch;
  readonly #liveListeners = new Listeners<[LiveRun | null]>();
  #waiting: string[] = [];
  #running: Running | undefined;
  #live: LiveRun | null = null;

  constructor(holder: ProjectHolder, dispatch: Dispatch) {
    this.#holder = holder;
    this.#dispatch = dispatch;
    // Later, so that the project is not changed from inside one of its own changes.
    holder.onProjectChange(() => queueMicrotask(() => this.#reconcile()));
  }

  get live(): LiveRun | null {
    return this.#live;
  }

  /** The queued runs' ids, in the order that they will run. */
  get waiting(): readonly string[] {
    return this.#waiting;
  }

  /** Tells of the running run's progress, and with null of its end. */
  onLive(listener: (live: LiveRun | null) => void): () => void {
    return this.#liveListeners.add(listener);
  }

  /** Queues all the runs, or throws and queues none. */
  start(requests: RunRequest[]): RunRecord[] {
    return this.#enqueue(this.#draft(requests));
  }

  /** The same, but it checks many requests a few at a time, so that the thread stays free for the window. */
  async startGradually(requests: RunRequest[]): Promise<RunRecord[]> {
    if (requests.length <= CHECKED_AT_ONCE) return this.start(requests);
    const { project } = this.#holder;
    const drafts: RunDraft[] = [];
    for (;;) {
      await nextTask();
      if (this.#holder.project !== project) throw new CancelledError();
      if (drafts.length === requests.length) return this.#enqueue(drafts);
      drafts.push(...this.#draft(requests.slice(drafts.length, drafts.length + CHECKED_AT_ONCE)));
    }
  }

  /** They get their names last, since other runs may be queued in between. */
  #draft(requests: RunRequest[]): RunDraft[] {
    return requests.map((request) => draftRun(this.#holder.project.contents, request));
  }

  #enqueue(drafts: RunDraft[]): RunRecord[] {
    const { project } = this.#holder;
    // One may have been deleted since its runs were checked.
    for (const id of new Set(drafts.map(({ datasetId }) => datasetId))) datasetIn(project.contents, id);
    const added = nameRuns(project.contents, drafts);
    project.addRuns(added);
    this.#waiting.push(...added.map(({ id }) => id));
    this.#advance();
    return added;
  }

  /** Queues a stopped run again. It goes on from its checkpoint if it has one. */
  resume(id: string, choice?: BackendChoice): void {
    const run = this.#existing(id);
    if (!canResume(run)) throw new InputError(`${run.name} is ${run.status}, so it cannot be resumed.`);
    this.#update(id, { status: 'queued', failure: undefined, requested: choice ?? run.requested });
    this.#waiting.push(id);
    this.#advance();
  }

  /** Runs that have already ended are left as they are. */
  cancel(ids: string[]): void {
    this.#stop(new Set(ids), 'cancelled');
  }

  /** Stops every run, in a state from which it can be resumed. */
  async interruptAll(): Promise<void> {
    while (this.#running) {
      this.#stop(new Set([...this.#waiting, this.#running.id]), 'interrupted');
      await this.#running.ended;
    }
  }

  /** The run's record once it is neither queued nor running, whether or not it succeeded. */
  async ended(id: string): Promise<RunRecord> {
    while (isActive(this.#existing(id))) {
      await new Promise<void>((resolve) => {
        const stop = this.#holder.onProjectChange(() => {
          stop();
          resolve();
        });
      });
    }
    return this.#existing(id);
  }

  #find(id: string): RunRecord | undefined {
    return this.#holder.project.contents.runs.find((run) => run.id === id);
  }

  #existing(id: string): RunRecord {
    return runIn(this.#holder.project.contents, id);
  }

  #update(id: string, changes: Partial<RunRecord>): void {
    if (this.#find(id)) this.#holder.project.updateRun(id, changes);
  }

  #stop(ids: Set<string>, status: Running['stoppedAs']): void {
    const dropped = this.#waiting.filter((id) => ids.has(id));
    this.#waiting = this.#waiting.filter((id) => !ids.has(id));
    if (this.#running && ids.has(this.#running.id)) {
      this.#running.stoppedAs = status;
      this.#running.cancel.cancel();
    }
    const shown = new Set(this.#holder.project.contents.runs.map(({ id }) => id));
    this.#holder.project.updateRuns(
      dropped.filter((id) => shown.has(id)),
      { status },
    );
  }

  /** A deleted run stops, and one that an undo brings back no longer claims to be active. */
  #reconcile(): void {
    const active = new Set(this.#holder.project.contents.runs.filter(isActive).map(({ id }) => id));
    const held = new Set(this.#running ? [...this.#waiting, this.#running.id] : this.#waiting);
    this.#stop(new Set([...held].filter((id) => !active.has(id))), 'interrupted');
    this.#holder.project.updateRuns(
      [...active].filter((id) => !held.has(id)),
      { status: 'interrupted' },
    );
  }

  #advance(): void {
    while (!this.#running && this.#waiting.length > 0) {
      const run = this.#find(this.#waiting.shift()!);
      if (!run) continue;
      const running: Running = { id: run.id, cancel: new CancelFlag(), stoppedAs: 'interrupted' };
      this.#running = running;
      running.ended = this.#execute(run, running).then((changes) => {
        this.#running = undefined;
        this.#setLive(null);
        this.#update(run.id, changes);
        if (changes.status === 'done' || changes.status === 'failed') this.#retrainWinner(run);
        this.#advance();
      });
    }
  }

  #retrainWinner(ended: RunRecord): void {
    const requests = dueForRetraining(ended, this.#holder.project.contents.runs).map((run) => ({
      datasetId: run.datasetId,
      analysis: run.analysis,
      parameters: withoutValidation(run),
      choice: ended.requested,
      retrains: run.id,
      note: `The winner of ${run.sweep!.name}, ${run.name}, trained again with its validation rows.`,
    }));
    if (requests.length > 0) this.start(requests);
  }

  /**
   * With only the runs that it refers to, and those that they do: copying every record to the worker would slow each
   * run of a long sweep.
   */
  #snapshotFor(run: RunRecord): ProjectSnapshot {
    const project = this.#holder.project.snapshot();
    const byId = new Map<unknown, RunRecord>(project.runs.map((record) => [record.id, record]));
    const needed = new Set([byId.get(run.id)!]);
    for (const { parameters } of needed) {
      for (const value of Object.values(parameters)) if (byId.has(value)) needed.add(byId.get(value)!);
    }
    return { ...project, runs: [...needed] };
  }

  /** Returns the last changes to the run's record. */
  async #execute(run: RunRecord, running: Running): Promise<Partial<RunRecord>> {
    const history: HistoryPoint[] = [];
    const throttle = new Throttle(HISTORY_INTERVAL_MS);
    const timeLeft = new TimeLeft();
    const [earlier, began] = [run.seconds ?? { load: 0, compute: 0 }, performance.now()];
    const live: LiveRun = { runId: run.id, startedAt: Date.now() - 1000 * (earlier.load + earlier.compute) };
    let loadSeconds = 0;
    /** Over all the run's stretches. One that finished has measured itself, and any other counts until now. */
    const total = (measured?: Executed['seconds']): Executed['seconds'] => {
      const elapsed = (performance.now() - began) / 1000;
      const { load, compute } = measured ?? {
        load: loadSeconds,
        compute: Math.max(0, elapsed - loadSeconds),
      };
      return { load: earlier.load + load, compute: earlier.compute + compute };
    };
    const onEvent = (event: RunEvent): void => {
      if ('backend' in event) return this.#update(run.id, event);
      if ('loadSeconds' in event) return void (loadSeconds = event.loadSeconds);
      history.push(event.point);
      throttle.request(() => this.#update(run.id, { history: [...history], seconds: total() }));
    };
    try {
      this.#update(run.id, { status: 'running' });
      this.#setLive(live);
      const outcome = await this.#dispatch(
        { project: this.#snapshotFor(run), run },
        {
          cancel: running.cancel,
          report: (progress) =>
            this.#setLive({ ...live, progress, secondsLeft: timeLeft.estimate(progress.fraction) }),
          onEvent,
        },
      );
      return { history, ...outcome, seconds: total(outcome.seconds), status: 'done' };
    } catch (error) {
      const failure = toFailure(error);
      const reached = { history: history.length > 0 ? history : run.history, seconds: total() };
      if (failure.code === 'cancelled') return { ...reached, status: running.stoppedAs };
      return { ...reached, status: 'failed', failure };
    } finally {
      throttle.stop();
    }
  }

  #setLive(live: LiveRun | null): void {
    this.#live = live;
    this.#liveListeners.emit(live);
  }
}
