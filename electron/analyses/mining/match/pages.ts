// What the window and the command line are told about matches.
import type { GraphVertex } from '../../../common/graphs/vertex-columns.ts';

export interface MatchPage {
  /** The names of the pattern's vertices. */
  columns: string[];
  /** One embedding of each subgraph, with a vertex for each column. The order is the same on every backend. */
  matches: GraphVertex[][];
  /** Give this as `after` for the next page. Absent on the last. */
  next?: number[];
  notices: string[];
}

export interface Neighbourhood {
  /** The vertices that were asked about come first, in their order. */
  vertices: (GraphVertex & { degree: number })[];
  /** Positions in `vertices`, the lesser first. Edges are undirected here. */
  edges: [number, number][];
  /** How many other vertices are next to those asked about, shown or not. */
  neighbours: number;
  /** Some of those vertices, or of the edges between them, were left out. */
  sampled: boolean;
}

export interface LabelCounts {
  /** The attribute that was read; null if the graph has none that is clearly its label. */
  attribute: string | null;
  /** The commonest first. An edge label's count is of the rows as given. */
  labels: { label: string; count: number }[];
  /** How many labels there are, listed or not. */
  total: number;
}

export interface Participant extends GraphVertex {
  /** The subgraphs that it is in, in decimal. */
  count: string;
}
