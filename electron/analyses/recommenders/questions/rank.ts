import type { TopLists } from '../../../common/backend/als-ops.ts';
import { MAX_LIST_LENGTH } from '../traits.ts';

export interface Ranked {
  item: number;
  score: number;
}

export function listsOf({ items, scores }: TopLists, k: number): Ranked[][] {
  return Array.from({ length: items.length / k }, (_, row) => {
    const list: Ranked[] = [];
    for (let at = row * k; list.length < k && items[at]! >= 0; at++)
      list.push({ item: items[at]!, score: scores[at]! });
    return list;
  });
}

/** One list of any length, from a model that makes only so much of it at once. */
export async function longList(
  rank: (k: number, allowed: Uint8Array) => AsyncIterable<TopLists>,
  allowed: Uint8Array,
  top: number,
): Promise<Ranked[]> {
  const left = allowed.slice();
  const ranked: Ranked[] = [];
  for (let wanted = 0; ranked.length === wanted && wanted < top;) {
    const k = Math.min(top - wanted, MAX_LIST_LENGTH);
    wanted += k;
    for await (const page of rank(k, left)) ranked.push(...listsOf(page, k)[0]!);
    for (const { item } of ranked.slice(-k)) left[item] = 0;
  }
  return ranked;
}
