import type { HostArray, HostCsr } from '../../../common/arrays.ts';
import type { Dataset } from '../../../common/dataset.ts';

export interface EdgeChoice {
  directed: boolean;
  /** Without a column of weights, each row weighs 1. */
  weighted: boolean;
  selfLoops?: boolean;
  /** Of repeats, the least weight counts, and not their sum. */
  least?: boolean;
  /** As if each arc pointed the other way. */
  reversed?: boolean;
}

/** A search along a graph whose rows list where their arcs lead. Its values are lengths, or their inverses. */
export interface RouteQuestion {
  graph: HostCsr;
  strengths: boolean;
  from: number;
  to: number;
  most: number;
  /** Filled for each vertex: its distance from `from` or NaN, and the share of the shortest paths that it is on. */
  distances: Float64Array;
  shares: Float64Array;
}

/** The system x = F + R·W·C·x, where W is the graph, and R and C are diagonal. */
export interface Walk {
  graph: HostCsr;
  rowScales: Float64Array;
  columnScales: Float64Array;
}

export interface LooseGraph {
  vertices: number;
  ends: Int32Array;
  weights?: Float32Array;
  /** Earlier places to stay close to, with NaN for a new vertex. */
  start?: Float32Array;
}

/** The steps of graph analysis that the host takes, whichever backend does the rest. */
export interface VertexViews {
  /** Row v lists the vertices with an arc to v, or with any edge to it. The weights of repeats add up. */
  incomingArcs(dataset: Dataset, choice: EdgeChoice): HostCsr;
  /** A row for each source, self-loops included. An edge that has no direction is there both ways. */
  givenArcs(dataset: Dataset): HostCsr;
  /** How many other vertices each has an arc to. */
  outDegrees(dataset: Dataset): HostArray<'int32'>;
  /** The sum of the weights of the rows that end at each vertex, that start there, or that do either. */
  weightTotals(dataset: Dataset, of: 'all' | 'in' | 'out'): HostArray<'float64'>;
  columnTotals(graph: HostCsr): Float64Array;
  /** I − R·W·C, which lasts until `use` is done. */
  withWalkMatrix<T>(walk: Walk, use: (matrix: HostCsr) => Promise<T>): Promise<T>;
  /** Adds R·W·C·x − x to `result`, in float64. Both are tables with a row for each vertex. */
  addWalkResidual(walk: Walk, width: number, x: Float64Array, result: Float64Array): void;
  /**
   * Solves an undamped walk on a symmetric graph in float64, from the guess in `x`, whose rows of scale 0 stay.
   * It takes few steps whatever the graph's shape and weights, and returns how many.
   */
  solveHarmonic(
    walk: Walk,
    task: { width: number; x: Float64Array; tolerance: number; mostSteps: number },
  ): number;
  /** How many shortest paths there are, and the first `most` of them, one after the other. */
  routesBetween(question: RouteQuestion): { count: number; vertices: Int32Array };
  /** Every vertex, in an order in which those that stand together are close in the graph; and the hops in a typical path. */
  nearbyOrder(graph: HostCsr): { order: Int32Array; depth: number };
  /** For each vertex, the lowest vertex of its component. An entry of 0 joins none. */
  components(graph: HostCsr, kind: 'weak' | 'strong'): Int32Array;
  coreNumbers(graph: HostCsr): Int32Array;
  /** Lays out a graph that is no dataset's, such as a sample. It is given as the two ends of each edge. */
  arrange(graph: LooseGraph, onProgress: (fraction: number) => void): Float32Array;
}
