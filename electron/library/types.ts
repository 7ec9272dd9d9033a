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
import type { SweepSummary } from '../analyses/experiments/summary.ts';
import type { DatasetFilter } from '../common/datasets/filter.ts';
import type { ExportOffer } from '../common/export.ts';
import type { PairsFile } from '../common/import/pairs.ts';
import type { WrittenTable } from '../common/table.ts';
import type {
  GivenRating,
  NewUserRecommendations,
  PairScores,
  Recommendations,
  Restriction,
  SimilarItems,
} from '../analyses/recommenders/questions/answers.ts';
import type { Comparison } from '../analyses/recommenders/compare/answers.ts';
import type { ComparisonRequest } from '../analyses/recommenders/compare/request.ts';
import type { RunRecord } from '../common/run.ts';

export type { DType } from '../common/arrays.ts';
export type { Availability } from '../common/backend/device.ts';
export type { DeviceArray, DeviceCsr } from '../common/backend/handles.ts';
export type { Block, Sample } from '../common/backend/sampling-ops.ts';
export type { ErrorCode } from '../common/errors.ts';
export type {
  Comparison,
  DatasetRecord as Dataset,
  ExportOffer,
  ImportOptions,
  NewUserRecommendations,
  PairScores,
  Progress,
  Recommendations,
  RunRecord,
  SimilarItems,
};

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

export type LoadOptions = ImportOptions & DatasetFilter & Pick<BackendOptions, 'threads'> & WorkOptions;
export type FilterOptions = DatasetFilter & Pick<ImportOptions, 'name' | 'directed'> & WorkOptions;

/** Any restriction replaces the whole of the one that the project keeps. */
export interface ListOptions extends Restriction {
  /** 10 by default. */
  top?: number;
  /** Gives each item the rated items that add the most to its score. */
  explain?: boolean;
  /** Lets a list hold the user's own items. By default it does if the run was tested so. */
  includeSeen?: boolean;
}

/** `savedRestriction` describes the project's own, when that was applied. */
export type Listed<Answer> = Answer & { savedRestriction?: string };

export interface CsvOptions {
  /** Leaves text that looks like a formula as it is. */
  exact?: boolean;
  /** Begins with a byte-order mark, for Excel. */
  bom?: boolean;
}

export type AllListsOptions = ListOptions &
  CsvOptions &
  Pick<BackendOptions, 'backend' | 'threads'> &
  WorkOptions;
export type PairsOptions = PairsFile['options'] & CsvOptions & WorkOptions & { out?: string };
/** `from` is a run or a dataset, and `what` a name that `exports` lists. */
export type ExportOptions = CsvOptions & BackendOptions & WorkOptions & { from?: Reference; what?: string };

/** A grid takes `steps` values (5 by default), both ends included. */
export interface Range {
  from: number;
  to: number;
  steps?: number;
  scale?: 'linear' | 'log';
}

export interface SweepPlan<Name extends AnalysisName> {
  vary?: { [Key in keyof AnalysisParameters<Name>]?: AnalysisParameters<Name>[Key][] | Range };
  fixed?: Partial<AnalysisParameters<Name>>;
  /** Draws this many settings, in place of the whole grid. */
  random?: number;
  searchSeed?: number;
  /** Runs each setting with this many seeds, or on every fold. */
  seeds?: number;
  allFolds?: boolean;
}

/** `winner` is the best setting's first run, as it was trained again with its validation rows. */
export type Sweep<Name extends AnalysisName> = SweepSummary & { winner: Run<Name> | null };

/** Datasets and their runs, as in the window. Its work is done in worker threads. */
export interface Project {
  readonly datasets: readonly DatasetRecord[];
  readonly runs: readonly RunRecord[];
  /** Imports a file of ratings or a graph. Whatever `options` leave out is guessed. */
  load(file: string, options?: LoadOptions): Promise<DatasetRecord>;
  /** Adds the part of a dataset that passes, as a new one. */
  filter(dataset: Reference, options: FilterOptions): Promise<DatasetRecord>;
  /** Adds tables of names and attributes to a dataset, and chooses among them. Its rows and its runs stay. */
  editAttributes(dataset: Reference, edits: AttributeEdits & WorkOptions): Promise<DatasetRecord>;
  /** Runs are queued, and done one at a time. */
  run<Name extends AnalysisName>(
    dataset: Reference,
    analysis: Name,
    parameters?: AnalysisParameters<Name>,
    options?: BackendOptions & WorkOptions,
  ): Promise<Run<Name>>;
  /** Finds the best recommender. Without a `goal`, it takes what the values suggest. An abort keeps the best so far. */
  best(
    dataset: Reference,
    parameters?: AnalysisParameters<'best'>,
    options?: BackendOptions & WorkOptions,
  ): Promise<Run<'best'>>;
  /** Tries many settings, and chooses the best on validation rows. It rejects only if every run fails. */
  sweep<Name extends AnalysisName>(
    dataset: Reference,
    analysis: Name,
    plan: SweepPlan<Name>,
    options?: BackendOptions & WorkOptions,
  ): Promise<Sweep<Name>>;
  /** The first run's figure less the second's, paired by user. Both must have been tested on the same rows. */
  compare(first: Reference, second: Reference, options?: ComparisonRequest): Promise<Comparison>;
  /** Trains a model again on all its data, as a new run. */
  refit(run: Reference, options?: BackendOptions & WorkOptions): Promise<RunRecord>;
  /** The best items for a user, who is given by id or name. A number stands for `{ top }`. */
  recommend(run: Reference, user: string, options?: number | ListOptions): Promise<Listed<Recommendations>>;
  recommendToNewUser(
    run: Reference,
    ratings: GivenRating[],
    options?: ListOptions,
  ): Promise<Listed<NewUserRecommendations>>;
  /** Writes the best items of every user to an `.xlsx`, `.csv` or `.parquet` file. */
  recommendToAll(run: Reference, file: string, options?: AllListsOptions): Promise<Listed<WrittenTable>>;
  similar(
    run: Reference,
    item: string,
    options?: Restriction & { top?: number },
  ): Promise<Listed<SimilarItems>>;
  /** Scores a table of users and items. With `out`, it writes the scores there and does not return them. */
  scorePairs(run: Reference, file: string, options?: PairsOptions): Promise<PairScores>;
  /** What a run or a dataset can be exported as. Without one, the latest runs, the datasets and the project. */
  exports(from?: Reference): Promise<ExportOffer[]>;
  /** Writes the first of those that has the format of the file's ending. */
  export(file: string, options?: ExportOptions): Promise<{ files: string[]; notices: string[] }>;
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
export interface Backend extends Omit<Operations, 'scale' | 'hostSteps' | 'native' | 'withoutWaiting'> {
  /** Copies numbers to the device. A type of whole numbers refuses one that it cannot hold. */
  array<T extends DType>(dtype: T, values: Chunk<T> | ArrayLike<number | bigint>): Promise<DeviceArray<T>>;
  matrix(contents: MatrixContents): Promise<DeviceCsr>;
}
