import type { HostArray, HostCsr } from '../../common/arrays.ts';
import type { Dataset } from '../../common/dataset.ts';

export interface EdgeChoice {
  directed: boolean;
  weighted: boolean;
}

/** The system x = F + R·W·C·x, where W is the graph, and R and C are diagonal. */
export interface Walk {
  graph: HostCsr;
  rowScales: Float64Array;
  columnScales: Float64Array;
}

/** The steps of graph analysis that the host takes, whichever backend does the rest. */
export interface VertexViews {
  /** Row v lists the vertices with an arc to v, or with any edge to it. No self-loops; repeats' weights add up. */
  incomingArcs(dataset: Dataset, choice: EdgeChoice): HostCsr;
  /** A row for each source, self-loops included. An edge that has no direction is there both ways. */
  givenArcs(dataset: Dataset): HostCsr;
  /** How many other vertices each has an arc to. */
  outDegrees(dataset: Dataset): HostArray<'int32'>;
  columnTotals(graph: HostCsr): Float64Array;
  /** I − R·W·C, which lasts until `use` is done. */
  withWalkMatrix<T>(walk: Walk, use: (matrix: HostCsr) => Promise<T>): Promise<T>;
  /** Adds R·W·C·x − x to `result`, in float64. Both are tables with a row for each vertex. */
  addWalkResidual(walk: Walk, width: number, x: Float64Array, result: Float64Array): void;
  /** For each vertex, the lowest vertex of its component. An entry of 0 joins no weak one. */
  components(graph: HostCsr, kind: 'weak' | 'strong'): Int32Array;
  coreNumbers(graph: HostCsr): Int32Array;
}
