import type { HostCsr } from '../../common/arrays.ts';
import type { Dataset } from '../../common/dataset.ts';

export interface GraphViews {
  /** The undirected graph without self-loops or repeats, each edge in both of its rows. */
  simpleGraph(dataset: Dataset): HostCsr;
}
