import type { TopLists } from '../../../common/backend/als-ops.ts';
import { LIST_METRICS, type ListMetric } from './user-figures.ts';

export function includesSorted(sorted: Int32Array, item: number): boolean {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle]! < item) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === item;
}

export type ListOutcome = Record<ListMetric, number>;

const METRICS = LIST_METRICS.length;

/** Averages the metrics over the users that it is given, at k and at some other lengths of list. */
export class RankingTally {
  /** For each item, at k: the lists that it is in, the users that it is relevant to, and its hits. */
  readonly listed: Int32Array;
  readonly wanted: Int32Array;
  readonly found: Int32Array;
  /** In ascending order, with k among them. */
  readonly lengths: number[];
  /** The last user's metrics at k. */
  readonly last: ListOutcome = { precision: 0, recall: 0, ndcg: 0, map: 0, hitRate: 0 };
  readonly #k: number;
  readonly #discounts: Float64Array;
  /** The gain of a list whose first n items are all relevant. */
  readonly #ideal: Float64Array;
  /** An item is relevant to the present user if it holds that user's number, from 1. */
  readonly #marks: Int32Array;
  readonly #sums: Float64Array;
  #users = 0;
  #relevant = 0;

  constructor(k: number, items: number, cutoffs: number[] = []) {
    this.#k = k;
    this.lengths = [...new Set([k, ...cutoffs])].sort((a, b) => a - b);
    const longest = this.lengths.at(-1)!;
    this.#discounts = Float64Array.from({ length: longest }, (_, at) => 1 / Math.log2(at + 2));
    this.#ideal = new Float64Array(longest + 1);
    this.#discounts.forEach((discount, at) => (this.#ideal[at + 1] = this.#ideal[at]! + discount));
    this.listed = new Int32Array(items);
    this.wanted = new Int32Array(items);
    this.found = new Int32Array(items);
    this.#marks = new Int32Array(items);
    this.#sums = new Float64Array(METRICS * this.lengths.length);
  }

  /** For a user with these relevant items, which must not be none. The outcome lasts until the next call. */
  add(list: TopLists, relevant: Int32Array): ListOutcome {
    this.expect(relevant);
    return this.addList(list, 0, list.items.length);
  }

  /** Begins a user, and returns how many of these items are relevant: all, or those that are `eligible`. */
  expect(items: Int32Array, eligible?: Uint8Array): number {
    const marks = this.#marks;
    const user = ++this.#users;
    let relevant = 0;
    for (let at = 0; at < items.length; at++) {
      const item = items[at]!;
      if (eligible && eligible[item] !== 1) continue;
      marks[item] = user;
      this.wanted[item]!++;
      relevant++;
    }
    return (this.#relevant = relevant);
  }

  /**
   * That user's list is the `length` places from `start`. It is best first, and may end in −1. An item after the last
   * that counts only shows whether a tie goes on.
   *
   * The order of equal scores is that of the file, and earns nothing: equals that do not all fit in the list are no
   * hits, and those that do count as the mean over all their orders.
   */
  addList({ items, scores }: TopLists, start: number, length: number): ListOutcome {
    const marks = this.#marks;
    const lengths = this.lengths;
    const user = this.#users;
    let hits = 0;
    let gain = 0;
    let precisions = 0;
    let closed = 0;
    for (let first = 0, end = 1; first < length && items[start + first]! >= 0; first = end++) {
      while (end < length && scores[start + end] === scores[start + first] && items[start + end]! >= 0) end++;
      for (let rank = first; rank < end && rank < this.#k; rank++) this.listed[items[start + rank]!]!++;
      while (closed < lengths.length && lengths[closed]! < end) this.#close(closed++, hits, gain, precisions);
      if (closed === lengths.length) break;
      let own = 0;
      for (let rank = first; rank < end; rank++) {
        if (marks[items[start + rank]!] !== user) continue;
        own++;
        if (end <= this.#k) this.found[items[start + rank]!]!++;
      }
      const tied = end - first;
      for (let rank = first; own > 0 && rank < end; rank++) {
        const earlier = hits + ((rank - first) * (own - 1)) / Math.max(tied - 1, 1);
        gain += (own / tied) * this.#discounts[rank]!;
        precisions += ((own / tied) * (earlier + 1)) / (rank + 1);
      }
      hits += own;
    }
    while (closed < lengths.length) this.#close(closed++, hits, gain, precisions);
    return this.last;
  }

  /** Every metric is null when there were no users. */
  result(k = this.#k): Record<ListMetric, number | null> {
    const sums = this.#sums.subarray(METRICS * this.lengths.indexOf(k));
    const means = LIST_METRICS.map((metric, at) => [metric, this.#users ? sums[at]! / this.#users : null]);
    return Object.fromEntries(means) as Record<ListMetric, number | null>;
  }

  /** Adds the user's metrics at one of the lengths, in the order of `LIST_METRICS`. */
  #close(place: number, hits: number, gain: number, precisions: number): void {
    const k = this.lengths[place]!;
    const possible = Math.min(k, this.#relevant);
    const sums = this.#sums;
    const precision = hits / k;
    const recall = hits / this.#relevant;
    const ndcg = gain / this.#ideal[possible]!;
    const map = precisions / possible;
    sums[METRICS * place]! += precision;
    sums[METRICS * place + 1]! += recall;
    sums[METRICS * place + 2]! += ndcg;
    sums[METRICS * place + 3]! += map;
    sums[METRICS * place + 4]! += Math.sign(hits);
    if (k !== this.#k) return;
    const { last } = this;
    last.precision = precision;
    last.recall = recall;
    last.ndcg = ndcg;
    last.map = map;
    last.hitRate = Math.sign(hits);
  }
}
