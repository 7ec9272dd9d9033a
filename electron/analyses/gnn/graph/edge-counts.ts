import { chunksOf } from '../../../common/arrays.ts';
import type { GraphSides, RatingGraph, Ratings, RatingsTable } from '../views.ts';
import { levelOf } from './levels.ts';

/** How many edges each node and each list of a rating graph has. */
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
    this.counts = new Int32Array(graph.lists.rows);
    let last = 0;
    for (const [offsets, start] of chunksOf(graph.lists.offsets)) {
      for (let at = start === 0 ? 1 : 0; at < offsets.length; at++) {
        const offset = Number(offsets[at]);
        this.counts[start + at - 1] = offset - last;
        last = offset;
      }
    }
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
    const { rows, columns } = this.#cells(ratings);
    const count = (change: number): void => {
      for (const row of rows) this.counts[row]! += change;
      for (const user of ratings.users) this.degrees[user]! += change;
      for (const item of ratings.items) this.degrees[this.users + item]! += change;
    };
    count(-1);
    try {
      return await body(this.#graph.find(rows, columns));
    } finally {
      count(1);
    }
  }

  #cells({ users, items, values }: Ratings): Record<'rows' | 'columns', Int32Array> {
    const length = users.length * (this.#sides === 'both' ? 2 : 1);
    const [rows, columns] = [new Int32Array(length), new Int32Array(length)];
    let filled = 0;
    const add = (target: number, level: number, source: number): void => {
      rows[filled] = (target - this.first) * this.levels + level;
      columns[filled++] = source;
    };
    for (let at = 0; at < users.length; at++) {
      const [user, item, level] = [users[at]!, this.users + items[at]!, levelOf(this.#bounds, values[at]!)];
      if (this.#sides !== 'items') add(user, level, item);
      if (this.#sides !== 'users') add(item, level, user);
    }
    return { rows, columns };
  }
}
