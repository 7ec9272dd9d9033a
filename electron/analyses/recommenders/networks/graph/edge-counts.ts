import type { HostCsr } from '../../../../common/arrays.ts';
import { entryPages, offsetsOf } from '../../evaluate/entries.ts';
import type { GraphSides, RatingGraph, Ratings, RatingsTable } from '../views.ts';
import { levelOf } from './levels.ts';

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
  readonly #bounds: Float32Array;
  readonly #sides: GraphSides;

  constructor(table: RatingsTable, graph: RatingGraph, bounds: Float32Array, sides: GraphSides) {
    this.users = table.matrix.rows;
    this.levels = bounds.length + 1;
    this.first = sides === 'items' ? this.users : 0;
    this.degrees = new Int32Array(graph.lists.columns);
    this.degrees.set(table.userCounts.read());
    this.degrees.set(table.itemCounts.read(), this.users);
    this.counts = countByLevel(graph.lists, this.levels, this.first);
    this.#graph = graph;
    this.#bounds = bounds;
    this.#sides = sides;
  }

  /**
   * Runs `body` with the counts of a graph that lacks these ratings, and gives it their entries. A count that still
   * held a rating would give its level away.
   */
  async without<T>(ratings: Ratings | undefined, body: (entries?: Float64Array) => Promise<T>): Promise<T> {
    if (!ratings) return body();
    const { lists, sources } = this.#arcs(ratings);
    const count = (change: number): void => {
      for (let at = 0; at < lists.length; at++) {
        this.counts[lists[at]!]! += change;
        this.degrees[sources[at]!]! += change;
      }
    };
    const { length } = ratings.users;
    const [begin, end] = [
      this.#sides === 'items' ? length : 0,
      this.#sides === 'users' ? length : 2 * length,
    ];
    const rows = lists.subarray(begin, end).map((list) => list - this.first * this.levels);
    const entries = this.#graph.find(rows, sources.subarray(begin, end));
    count(-1);
    try {
      return await body(entries);
    } finally {
      count(1);
    }
  }

  /** Each rating as its user lists it, and then each as its item does. */
  #arcs({ users, items, values }: Ratings): Record<'lists' | 'sources', Int32Array> {
    const { length } = users;
    const [lists, sources] = [new Int32Array(2 * length), new Int32Array(2 * length)];
    for (let at = 0; at < length; at++) {
      const level = levelOf(this.#bounds, values[at]!);
      sources[at] = this.users + items[at]!;
      sources[length + at] = users[at]!;
      lists[at] = users[at]! * this.levels + level;
      lists[length + at] = sources[at]! * this.levels + level;
    }
    return { lists, sources };
  }
}
