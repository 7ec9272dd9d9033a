// The library's public types. The build makes its declarations from this file and index.ts.
import type { z } from 'zod';
import type { Chunk, DType } from '../common/arrays.ts';
import type { Backend as Operations } from '../common/backend/backend.ts';
import type { BackendChoice } from '../common/backend/device.ts';
import type { DeviceArray, DeviceCsr } from '../common/backend/handles.ts';
import type { DatasetRecord, Domain } from '../common/dataset.ts';
import type { AnySpec } from '../analyses/specs.ts';
import type { CellValue } from '../common/conditions/columns.ts';
import type { AttributeEdits, ImportOptions } from '../common/import/options.ts';
import type { Progress } from '../common/progress.ts';
import type { Recommendations } from '../analyses/recommenders/questions/answers.ts';
import type { RunRecord } from '../common/run.ts';

export type { DType } from '../common/arrays.ts';
export type { Availability } from '../common/backend/device.ts';
export type { DeviceArray, DeviceCsr } from '../common/backend/handles.ts';
export type { Block, Sample } from '../common/backend/sampling-ops.ts';
export type { ErrorCode } from '../common/errors.ts';
export type { DatasetRecord as Dataset, ImportOptions, Progress, Recommendations, RunRecord };

type Described<Name> = Extract<AnySpec, { name: Name }>;

/** The same as the names of the commands. */
export type AnalysisName = AnySpec['name'];
/** The command's flags, in camel case. */
export type AnalysisParameters<Name extends AnalysisName> = z.input<Described<Name>['parameters']>;
/** A finished run. Its `result` is what the command prints with `--json`. */
export type Run<Name extends AnalysisName> = Omit<RunRecord, 'result'> & {
  result: z.output<Described<Name>['result']>;
};

/** Where to compute. `backend` is `auto` by default, and one that is named never falls back. */
export type BackendOptions = Partial<BackendChoice>;

export interface WorkOptions {
  /** Stops the work, which then rejects with the code `cancelled`. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** A dataset or a run of the project. */
export interface Reference {
  readonly id: string;
}

/** Datasets and their runs, as in the window. Its work is done in worker threads. */
export interface Project {
  readonly datasets: readonly DatasetRecord[];
  readonly runs: readonly RunRecord[];
  /** Imports a file of ratings or a graph. Whatever `options` leave out is guessed. */
  load(file: string, options?: ImportOptions & WorkOptions): Promise<DatasetRecord>;
  /** Adds tables of names and attributes to a dataset, and chooses among them. Its rows and its runs stay. */
  editAttributes(dataset: Reference, edits: AttributeEdits & WorkOptions): Promise<DatasetRecord>;
  /** Runs are queued, and done one at a time. */
  run<Name extends AnalysisName>(
    dataset: Reference,
    analysis: Name,
    parameters?: AnalysisParameters<Name>,
    options?: BackendOptions & WorkOptions,
  ): Promise<Run<Name>>;
  /** The `top` (10 by default) best items that a user, given by id or name, has not rated. */
  recommend(run: Reference, user: string, top?: number): Promise<Recommendations>;
  /** What a run on a graph found for every vertex, such as `PageRank`, by title and in the order of `ids`. */
  vertexValues(run: Reference): Promise<Record<string, CellValue[]>>;
  /** The ids, in the order of the matrix's rows or columns. */
  ids(dataset: Reference, domain: Domain): string[];
  /**
   * Puts a dataset on a backend. Ratings become users × items, with the last rating of each pair. A graph becomes
   * simple and undirected, with each edge in both of its rows.
   */
  matrix(dataset: Reference, backend: Backend): Promise<DeviceCsr>;
  /** Writes a `.weft` file: by default the one that was opened, or last saved. */
  save(file?: string, options?: WorkOptions): Promise<void>;
  /** Stops any work, and discards what has not been saved. */
  close(): Promise<void>;
}

/** A sparse matrix by rows: row r holds the entries from `offsets[r]` up to `offsets[r + 1]`. */
export interface MatrixContents {
  columns: number;
  offsets: ArrayLike<number | bigint>;
  indices: ArrayLike<number>;
  values?: ArrayLike<number>;
}

/** One device and its operations. What it returns stays on the device until `release` or `close`. */
export interface Backend extends Omit<Operations, 'scale' | 'hostSteps'> {
  /** Copies numbers to the device. A type of whole numbers refuses one that it cannot hold. */
  array<T extends DType>(dtype: T, values: Chunk<T> | ArrayLike<number | bigint>): Promise<DeviceArray<T>>;
  matrix(contents: MatrixContents): Promise<DeviceCsr>;
}
