import type { HostCsr } from '../../../../common/arrays.ts';
import { entryPages, offsetsOf } from '../../evaluate/entries.ts';
import type { Counted, GraphSides, RatingGraph, Ratings, RatingsTable } from '../views.ts';

function countByLevel(lists: HostCsr, levels: number, first: number): Int32Array {
  const counts = new Int32Array(lists.columns * levels);
  const offsets = offsetsOf(lists);
  for (let row = 0; row < lists.rows; row++) counts[first * levels + row] = offsets[row + 1]! - offsets[row]!;
  if (lists.rows === counts.length) return counts;
  // The side without lists is counted where it appears in the other's.
  for (const { rows, columns } of entryPages(lists))
    for (let at = 0; at < rows.length; at++) counts[columns[at]! * levels + (rows[at]! % levels)]!++;
  return counts;
}

/** How many edges each node of a rating graph has, in all and at each level. */
export class EdgeCounts {
  readonly users: number;
  readonly levels: number;
  /** The node that the graph's first lists belong to. */
  readonly first: number;
  readonly degrees: Int32Array;
  readonly counts: Int32Array;
  readonly #graph: RatingGraph;

  constructor(table: RatingsTable, graph: RatingGraph, bounds: Float32Array, sides: GraphSides) {
    this.users = table.matrix.rows;
    this.levels = bounds.length + 1;
    this.first = sides === 'items' ? this.users : 0;
    this.degrees = new Int32Array(graph.lists.columns);
    this.degrees.set(table.userCounts.read());
    this.degrees.set(table.itemCounts.read(), this.users);
    this.counts = countByLevel(graph.lists, this.levels, this.first);
    this.#graph = graph;
  }

  /** The counts of a graph that lacks these ratings, and their entries. A count that held a rating would give its level away. */
  without(ratings?: Ratings): Counted & { entries?: Float64Array } {
    if (!ratings) return this;
    const edges = { degrees: this.degrees.slice(), counts: this.counts.slice() };
    return { ...edges, entries: this.#graph.leaveOut(ratings, edges) };
  }
}
