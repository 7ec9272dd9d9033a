import type { DeviceArray, DeviceCsr } from './handles.ts';

/** The users or the items of a model. */
export interface FactorSide {
  rows: number;
  /** rows × factors. */
  factors: DeviceArray<'float32'>;
  biases?: DeviceArray<'float32'>;
}

/** Predicts x·y, and with biases mean + b_user + b_item + x·y. */
export interface FactorModel {
  factors: number;
  mean: number;
  users: FactorSide;
  items: FactorSide;
}

export type Arithmetic = 'float16' | 'float32';

export interface SolverSettings {
  /** A row's ridge is ridgePerRow + ridgePerEntry × its entries to the power of ridgeExponent. */
  ridgePerRow: number;
  ridgePerEntry: number;
  /** From 0 to 1, and 1 by default. */
  ridgeExponent?: number;
  /** The ridge of every bias, which otherwise has that of its row. */
  biasRidge?: number;
  solver: 'cg' | 'exact';
  cgSteps: number;
  /** Lets the device round the fixed side to float16 where that is safe. */
  allowFloat16: boolean;
}

export interface SolveRows extends SolverSettings {
  matrix: DeviceCsr;
  /** All rows by default. A blocked matrix is solved whole, and tells `onProgress` the share that is done. */
  begin?: number;
  end?: number;
  onProgress?(fraction: number): void;
  factors: number;
  /** One row for each column of the matrix. */
  fixed: FactorSide;
  /** One row for each row of the matrix: conjugate gradient's start, and the result. */
  solved: FactorSide;
  /** Taken off every value, with the column's bias. */
  mean: number;
  /** YᵀY of the fixed side makes the problem implicit: a value is then an observed cell's confidence less 1. */
  gram?: DeviceArray<'float32'>;
}

export interface PredictionErrors {
  matrix: DeviceCsr;
  model: FactorModel;
  /**
   * The model's user for each row, and its item for each column; −1 is unknown. An unknown side adds
   * nothing to a prediction, and without biases the prediction is then the mean.
   */
  userMap?: DeviceArray<'int32'>;
  itemMap?: DeviceArray<'int32'>;
  /** Makes `squared` what the observed cells add to the implicit loss: Σ c·(1 − p)² − p². */
  implicit?: boolean;
  /** Receives one prediction for each entry. */
  predictions?: DeviceArray<'float32'>;
  /** With a blocked matrix, `predictions` may be shorter: only as many entries as it holds are taken, from this one. */
  firstEntry?: number;
}

export interface TopItems {
  model: FactorModel;
  users: Int32Array;
  k: number;
  /** Row u lists, in ascending order, the items that user u may not be given. */
  skip?: DeviceCsr;
  /** One flag for each item. */
  allowed?: DeviceArray<'uint8'>;
}

/** users × k, best first, and the lower item first among equals. A short list ends in items of −1. */
export interface TopLists {
  items: Int32Array;
  scores: Float32Array;
}

export interface AlsOps {
  /** Forms and solves the normal equations of a range of rows. An empty row becomes 0. */
  solveRows(fields: SolveRows): Promise<Arithmetic>;
  /** result = tableᵀ·table. */
  gram(fields: {
    table: DeviceArray<'float32'>;
    factors: number;
    result: DeviceArray<'float32'>;
  }): Promise<void>;
  /** Sums over the matrix's entries, in float64. */
  predictionErrors(fields: PredictionErrors): Promise<{ squared: number; absolute: number }>;
  /** A user whose factors are all below 2^−110 may be ranked as if they were 0. */
  topItems(fields: TopItems): Promise<TopLists>;
}
