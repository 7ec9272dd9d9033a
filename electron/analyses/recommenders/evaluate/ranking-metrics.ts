import type { TopLists } from '../../../common/backend/als-ops.ts';
import type { Ranking } from './results.ts';

function includesSorted(sorted: Int32Array, item: number): boolean {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle]! < item) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === item;
}

export interface ListOutcome {
  hits: number[];
  ndcg: number;
}

/** Averages the metrics at k over the users that it is given. */
export class RankingTally {
  readonly #k: number;
  readonly #discounts: Float64Array;
  /** The gain of a list whose first n items are all relevant. */
  readonly #ideal: Float64Array;
  readonly #listed: Uint8Array;
  readonly #sums = { precision: 0, recall: 0, ndcg: 0, map: 0, hitRate: 0 };
  #users = 0;

  constructor(k: number, items: number) {
    this.#k = k;
    this.#discounts = Float64Array.from({ length: k }, (_, at) => 1 / Math.log2(at + 2));
    this.#ideal = new Float64Array(k + 1);
    this.#discounts.forEach((discount, at) => (this.#ideal[at + 1] = this.#ideal[at]! + discount));
    this.#listed = new Uint8Array(items);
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
      for (let rank = first; rank < Math.min(end, this.#k); rank++) this.#listed[items[rank]!] = 1;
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
    this.#sums.precision += hits / this.#k;
    this.#sums.recall += hits / relevant.length;
    const ndcg = gain / this.#ideal[possible]!;
    this.#sums.ndcg += ndcg;
    this.#sums.map += precisions / possible;
    this.#sums.hitRate += Math.sign(hits);
    this.#users++;
    return { hits: found, ndcg };
  }

  /** `candidates` is how many items could have been listed. Every metric is null when there were no users. */
  result(candidates: number): Ranking {
    const share = (sum: number, of = this.#users): number | null => (this.#users > 0 ? sum / of : null);
    const { precision, recall, ndcg, map, hitRate } = this.#sums;
    const listed = this.#listed.reduce((count, flag) => count + flag, 0);
    return {
      precision: share(precision),
      recall: share(recall),
      ndcg: share(ndcg),
      map: share(map),
      hitRate: share(hitRate),
      coverage: share(listed, candidates),
    };
  }
}
