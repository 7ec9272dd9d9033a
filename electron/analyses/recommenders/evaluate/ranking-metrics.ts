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

export type ListOutcome = Record<ListMetric, number> & { hits: number[] };

/** Averages the metrics at k over the users that it is given. */
export class RankingTally {
  /** How many lists each item is in. */
  readonly listed: Int32Array;
  readonly #k: number;
  readonly #discounts: Float64Array;
  /** The gain of a list whose first n items are all relevant. */
  readonly #ideal: Float64Array;
  readonly #sums = { precision: 0, recall: 0, ndcg: 0, map: 0, hitRate: 0 };
  #users = 0;

  constructor(k: number, items: number) {
    this.#k = k;
    this.#discounts = Float64Array.from({ length: k }, (_, at) => 1 / Math.log2(at + 2));
    this.#ideal = new Float64Array(k + 1);
    this.#discounts.forEach((discount, at) => (this.#ideal[at + 1] = this.#ideal[at]! + discount));
    this.listed = new Int32Array(items);
  }

  /**
   * A list is best first, and may end in −1. Its item after the k-th only shows whether a tie goes on. `relevant` is in
   * ascending order, and not empty.
   *
   * The order of equal scores is that of the file, and earns nothing: equals that do not all fit in the list are no
   * hits, and those that do count as the mean over all their orders.
   */
  add({ items, scores }: TopLists, relevant: Int32Array): ListOutcome {
    const found: number[] = [];
    let gain = 0;
    let precisions = 0;
    for (let first = 0, end = 1; first < this.#k && items[first]! >= 0; first = end++) {
      while (items[end]! >= 0 && scores[end] === scores[first]) end++;
      for (let rank = first; rank < Math.min(end, this.#k); rank++) this.listed[items[rank]!]!++;
      if (end > this.#k) break;
      const before = found.length;
      for (let at = first; at < end; at++) if (includesSorted(relevant, items[at]!)) found.push(items[at]!);
      const [tied, own] = [end - first, found.length - before];
      for (let rank = first; own > 0 && rank < end; rank++) {
        const earlier = before + ((rank - first) * (own - 1)) / Math.max(tied - 1, 1);
        gain += (own / tied) * this.#discounts[rank]!;
        precisions += ((own / tied) * (earlier + 1)) / (rank + 1);
      }
    }
    const hits = found.length;
    const possible = Math.min(this.#k, relevant.length);
    const outcome = {
      hits: found,
      precision: hits / this.#k,
      recall: hits / relevant.length,
      ndcg: gain / this.#ideal[possible]!,
      map: precisions / possible,
      hitRate: Math.sign(hits),
    };
    if (hits > 0) for (const metric of LIST_METRICS) this.#sums[metric] += outcome[metric];
    this.#users++;
    return outcome;
  }

  /** Every metric is null when there were no users. */
  result(): Record<ListMetric, number | null> {
    const means = LIST_METRICS.map((metric) => [
      metric,
      this.#users ? this.#sums[metric] / this.#users : null,
    ]);
    return Object.fromEntries(means) as Record<ListMetric, number | null>;
  }
}
