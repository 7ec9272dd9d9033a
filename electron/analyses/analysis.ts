import type { Backend } from '../common/backend/backend.ts';
import type { MemoryEstimate } from '../common/backend/device.ts';
import type { Scope } from '../common/backend/scope.ts';
import type { DType, HostArray } from '../common/arrays.ts';
import type { Dataset } from '../common/dataset.ts';
import type { Monitor } from '../common/progress.ts';
import type { HistoryPoint, RunRecord } from '../common/run.ts';
import type { ProductViews } from './recommenders/sparse-products.ts';
import type { ListsFile } from './recommenders/outside/lists-file.ts';
import type { RatingsViews } from './recommenders/split/views.ts';
import type { TimeViews } from './recommenders/time/views.ts';
import type { RatingGraphViews } from './recommenders/networks/views.ts';
import type { SumViews } from './mining/sum-views.ts';
import type { GraphViews } from './mining/views.ts';
import type { SamplingViews } from './graph/sampling/views.ts';
import type { StructureViews } from './graph/structure-views.ts';
import type { VertexViews } from './graph/vertices/views.ts';

/** The arrays that belong to one run. */
export interface ArrayStore {
  create<T extends DType>(name: string, dtype: T, shape: number[]): HostArray<T>;
  open<T extends DType>(name: string, dtype: T): HostArray<T>;
  has(name: string): boolean;
  remove(name: string): void;
}

/** What a run, or a later question about one, computes with. */
export interface Session extends Monitor {
  readonly backend: Backend;
  readonly dataset: Dataset;
  /** The run's data is not expected to fit on the device beside its model: see place.ts. */
  readonly outOfCore?: boolean;
  /** Host matrices derived from datasets, and cached. */
  readonly views: RatingsViews &
    TimeViews &
    RatingGraphViews &
    ProductViews &
    GraphViews &
    SumViews &
    SamplingViews &
    VertexViews &
    StructureViews;
  /** Released when the work ends, however it ends. */
  readonly scope: Scope;
  /**
   * Data that stays on the device for later work on the same dataset. A slot holds one value, which is
   * rebuilt when `key` changes; the time taken counts as loading.
   */
  resident<T>(slot: string, key: unknown, build: (scope: Scope) => Promise<T>): Promise<T>;
  /** Whether the project still has a dataset or a run with this id. */
  has(id: string): boolean;
  openDataset(id: string): Dataset;
  openRun(id: string): { record: RunRecord; arrays: ArrayStore };
  /** A `.npy` file of floats that the user named. */
  readArrayFile(file: string): { shape: number[]; values: Float32Array };
  /** A table of users, items and ranks that the user named. */
  readListsFile(file: string): Promise<ListsFile>;
}

/** Lets an interrupted run go on from where it was. */
export interface Checkpoints {
  /** The last one saved, when this run is being resumed. */
  latest(): { state: unknown; arrays: ArrayStore } | undefined;
  /** Saves one if enough time has passed since the last. `write` fills the arrays, of about `bytes`, and returns plain data. */
  saveIfDue(write: (arrays: ArrayStore) => Promise<unknown>, bytes?: number): Promise<void>;
}

export interface RunContext extends Session {
  /** Result arrays, which are saved with the run. */
  readonly arrays: ArrayStore;
  readonly checkpoints: Checkpoints;
  /** The factors of a model that was trained elsewhere, and is only to be evaluated and kept. */
  readonly fitted?: ArrayStore;
  /** For a run that holds others: what one of them would take here. Throws if it cannot fit. */
  checkMemory?(analysis: string, parameters: Record<string, unknown>): Promise<MemoryEstimate | undefined>;
  /** Adds a point to the run's history, and so to its live chart. */
  record(point: HistoryPoint): void;
}

/** Makes cached views that the work is sure to need, while its GPU is still starting. */
export type HeadStart = (views: RatingsViews, dataset: Dataset) => void;
