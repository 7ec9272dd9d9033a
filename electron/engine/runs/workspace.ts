import type { HeadStart, Session } from '../../analyses/analysis.ts';
import type { RatingsViews } from '../../analyses/recommenders/split/views.ts';
import type { BackendChoice, BackendUse } from '../../common/backend/device.ts';
import { withScope } from '../../common/backend/scope.ts';
import type { Dataset } from '../../common/dataset.ts';
import { toFailure } from '../../common/errors.ts';
import type { Monitor } from '../../common/progress.ts';
import { openBackend, type OpenBackend } from '../devices/backends.ts';
import { confirm, confirmed } from '../devices/confirm.ts';
import { nativeReleaser } from '../devices/native/addon.ts';
import { Host, hostCapacityBytes } from '../devices/native/host.ts';
import { ProjectReader } from '../project/project-reader.ts';
import type { ProjectSnapshot } from '../project/working/layout.ts';
import { readArrayFile } from '../project/storage/read-array-file.ts';
import { graphViews } from './views/graph-views.ts';
import { productViews } from './views/product-views.ts';
import { sumViews } from './views/sum-views.ts';
import { ratingGraphViews } from './views/rating-graph-views.ts';
import { ratingsViews } from './views/ratings-views.ts';
import { structureViews } from './views/structure-views.ts';
import { timeViews } from './views/time-views.ts';
import { vertexViews } from './views/vertex-views.ts';
import type { ViewBuilder } from './views/view-builder.ts';
import { LoadClock } from './load-clock.ts';
import { SlotCache } from './slot-cache.ts';

export interface SessionRequest {
  project: ProjectSnapshot;
  datasetId: string;
  /** The run whose model is being asked, if any. */
  runId?: string;
  choice: BackendChoice;
  headStart?: HeadStart;
}

export interface SessionFacts {
  use: BackendUse;
  clock: LoadClock;
  /** Drops what earlier work left on the device, unless there is room for this much beside it. */
  makeRoom(bytes: number): Promise<void>;
}

/** What a function is given when it runs in a worker. */
export interface TaskContext {
  monitor: Monitor;
  /** This worker's own, kept from one task to the next. */
  workspace: Workspace;
  /** Sends plain data to the caller's `onEvent`. Unlike progress, none is dropped. */
  emit(event: unknown): void;
}

interface Device extends OpenBackend {
  key: string;
  resident: SlotCache;
}

/** A head start comes before a run's memory is checked, so it is taken only with this much memory for each row. */
const AMPLE_ROW_BYTES = 256;

/** While a GPU is starting, a saved project's rows can be read, and views made of them. */
function startOnHost(dataset: Dataset, views: RatingsViews, headStart?: HeadStart): void {
  const { record, from, to, value } = dataset;
  for (const column of [from, to, record.kind === 'ratings' ? value : undefined]) column?.read(0, 0);
  if (record.rows * AMPLE_ROW_BYTES > hostCapacityBytes()) return;
  try {
    headStart?.(views, dataset);
  } catch (error) {
    // The work meets it again, after any reason that it has not to start.
    if (toFailure(error).code !== 'input') throw error;
  }
}

/** What one worker keeps between its tasks: an open backend, and the last dataset's views and device data. */
export class Workspace {
  readonly #views = new SlotCache(nativeReleaser);
  #device: Device | undefined;
  /** Views call on the host that made them, so the two outlast a change of device together. */
  #host: { threads: number | undefined; host: Host } | undefined;
  #datasetKey: string | undefined;

  /** One at a time. */
  async withSession<T>(
    request: SessionRequest,
    monitor: Monitor,
    body: (session: Session, facts: SessionFacts) => Promise<T>,
  ): Promise<T> {
    const clock = new LoadClock();
    const reader = new ProjectReader(request.project);
    const host = this.#turnTo(request);
    const cached: ViewBuilder = (slot, key, build) =>
      clock.time(() => this.#views.get(slot, key, (scope) => build(host, scope)));
    const ratings = ratingsViews(cached, host, (slot) => this.#views.drop(slot));
    const openDataset = (): Dataset =>
      request.runId ? reader.datasetOf(request.runId) : reader.dataset(request.datasetId);
    host.watch(monitor.cancel);
    const { backend, use, resident } = await clock
      .time(async () => {
        if (!this.#device && request.choice.backend !== 'cpu') {
          monitor.report({ stage: 'Preparing the rows' });
          startOnHost(openDataset(), ratings, request.headStart);
        }
        return this.#openDevice(request.choice, monitor);
      })
      .catch((error: unknown) => {
        reader.close();
        throw error;
      });
    backend.hostSteps?.clear();
    backend.watch(monitor.cancel);
    const makeRoom = async (bytes: number): Promise<void> => {
      const held = (await backend.memoryUse()).bytes;
      const spare =
        (await backend.scale?.measureRoom())?.spareBytes ?? (request.choice.memoryLimit ?? Infinity) - held;
      if (held > 0 && bytes > spare) resident.clear();
    };
    try {
      await backend.scale?.measureRoom();
      return await withScope(backend, (scope) => {
        const session: Session = {
          backend,
          scope,
          dataset: openDataset(),
          views: {
            ...ratings,
            ...timeViews(cached, scope),
            ...ratingGraphViews(cached),
            ...productViews(host, scope, backend.hostSteps),
            ...graphViews(cached),
            ...sumViews(host, scope, backend.hostSteps),
            ...structureViews(host, scope),
            ...vertexViews(cached, host),
          },
          resident: async (slot, key, build) =>
            clock.time(() => resident.get(slot, key, (own) => confirmed(backend, build(own)))),
          has: (id) => [...request.project.datasets, ...request.project.runs].some((one) => one.id === id),
          openDataset: (id) => reader.dataset(id),
          openRun: (id) => reader.run(id),
          readArrayFile,
          readListsFile: async (file) =>
            (await import('./model/lists-file.ts')).readListsFile(file, request.choice.threads, monitor),
          cancel: monitor.cancel,
          report: (progress) => monitor.report(progress),
        };
        return confirmed(backend, body(session, { use, clock, makeRoom }));
      });
    } catch (error) {
      // The next task opens a device afresh, and so finds out whether this one is lost for good.
      if (['device', 'out-of-memory'].includes(toFailure(error).code)) this.close();
      throw error;
    } finally {
      reader.close();
    }
  }

  /** Frees all that is held. The workspace can still be used. */
  close(): void {
    this.#closeDevice();
    this.#views.clear();
    this.#host?.host.close();
    this.#host = undefined;
  }

  #closeDevice(): void {
    this.#device?.resident.clear();
    this.#device?.backend.close();
    this.#device = undefined;
  }

  /** A device can go between tasks too, as WebGPU's does when the window is reloaded. */
  async #isLost({ backend }: Device, { cancel }: Monitor): Promise<boolean> {
    backend.watch(cancel);
    const lost = await confirm(backend).then(
      () => false,
      () => true,
    );
    cancel.throwIfCancelled();
    return lost;
  }

  async #openDevice(choice: BackendChoice, monitor: Monitor): Promise<Device> {
    const key = JSON.stringify([choice.backend, choice.gpu, choice.devices, choice.memoryLimit]);
    if (this.#device?.key !== key || (await this.#isLost(this.#device, monitor))) {
      this.#closeDevice();
      const opened = await openBackend(choice);
      this.#device = { ...opened, key, resident: new SlotCache(opened.backend) };
    }
    return this.#device;
  }

  /** Drops what was held for other threads or another dataset. */
  #turnTo({ project, datasetId, runId, choice: { threads } }: SessionRequest): Host {
    if (this.#host?.threads !== threads) this.close();
    const record = project.datasets.find(({ id }) => id === datasetId);
    // Rows never change, but attributes and names can.
    const datasetKey = JSON.stringify([
      project.folder,
      record?.location ? runId : datasetId,
      record?.attributes,
      record?.nameAttributes,
    ]);
    if (this.#datasetKey !== datasetKey) {
      this.#device?.resident.clear();
      this.#views.clear();
    }
    this.#datasetKey = datasetKey;
    return (this.#host ??= { threads, host: new Host(threads) }).host;
  }
}
