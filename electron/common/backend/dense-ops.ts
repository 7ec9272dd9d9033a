import type { Floats, Output } from './handles.ts';

/** Of x = `left` alone. */
export const unaryOperations = ['copy', 'exp', 'log', 'sqrt', 'sigmoid', 'tanh', 'softplus'] as const;

/**
 * Of x = `left` and y = `right`. `divideOrZero` is 0 where y is 0, `greater` is 1 or 0, `leakyRelu` is x where x > 0
 * and else x·y, `leakyReluSlope` is its derivative, and `replace` is y.
 */
export const binaryOperations = [
  'add',
  'subtract',
  'multiply',
  'divide',
  'divideOrZero',
  'squaredDifference',
  'min',
  'max',
  'greater',
  'leakyRelu',
  'leakyReluSlope',
  'replace',
] as const;

export type ElementOperation = (typeof unaryOperations | typeof binaryOperations)[number];

/** result = scale · factor ∘ operation(left, right). `result` may be any operand of its own length. */
export interface Elementwise extends Output {
  operation: ElementOperation;
  left: Floats;
  right?: Floats | number;
  /** Reads `left` as a table of this `width`, with one value of `right` for each of its rows or its columns. */
  per?: 'row' | 'column';
  width?: number;
  scale?: number;
  factor?: Floats;
}

export interface MatrixProduct extends Output {
  rows: number;
  inner: number;
  columns: number;
  /** rows × inner, or inner × rows with `transposeLeft`. */
  left: Floats;
  /** inner × columns, or columns × inner with `transposeRight`. */
  right: Floats;
  transposeLeft?: boolean;
  transposeRight?: boolean;
  /** This many products, each array holding them one after the other. */
  batch?: number;
}

/** Row r of the block is the `width` values from start + r × stride. */
export interface BlockPlace {
  array: Floats;
  start: number;
  stride: number;
}

export interface AdamStep {
  parameters: Floats;
  gradient: Floats;
  /** The running means of the gradient and of its square. Both start at 0. */
  mean: Floats;
  meanSquare: Floats;
  /** From 1. */
  step: number;
  rate: number;
  beta1: number;
  beta2: number;
  epsilon: number;
  /** The step follows gradientScale × gradient + weightDecay × parameters. They are 1 and 0 by default. */
  gradientScale?: number;
  weightDecay?: number;
}

export interface DenseOps {
  matrixProduct(fields: MatrixProduct): Promise<void>;
  elementwise(fields: Elementwise): Promise<void>;
  /** With a width of 1, the sum of a vector. `squares` sums the squares. */
  columnSums(fields: Output & { table: Floats; width: number; squares?: boolean }): Promise<void>;
  /** Joins and splits tables. The two arrays must differ. */
  copyBlock(fields: {
    source: BlockPlace;
    target: BlockPlace;
    rows: number;
    width: number;
    accumulate?: boolean;
  }): Promise<void>;
  /**
   * Zeroes each value with probability `rate` (below 1), and divides the rest by 1 − rate. A 32-bit seed gives one
   * mask on every backend, so the same call on a gradient is the backward pass.
   */
  dropout(fields: Output & { source: Floats; rate: number; seed: number }): Promise<void>;
  adamStep(fields: AdamStep): Promise<void>;
}
