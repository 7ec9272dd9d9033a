// What the lists are made of, whether or not they hit: how much of the catalogue, how popular, and how evenly.
import type { ListSpread } from './results.ts';

/** `listed` counts each item's places in lists, and `itemCounts` its users among the `users` who were trained. */
export function listSpread(listed: Int32Array, itemCounts: Int32Array, users: number): ListSpread {
  let [candidates, places, popularity, novelty] = [0, 0, 0, 0];
  const times: number[] = [];
  for (let item = 0; item < itemCounts.length; item++) {
    if (itemCounts[item] === 0) continue;
    candidates++;
    if (listed[item] === 0) continue;
    const share = itemCounts[item]! / users;
    times.push(listed[item]!);
    places += listed[item]!;
    popularity += listed[item]! * share;
    novelty -= listed[item]! * Math.log2(share);
  }
  if (places === 0) return { coverage: 0, popularity: null, novelty: null, concentration: null };
  // The Gini index, in which the items that are in no list take the lowest ranks.
  const unlisted = candidates - times.length;
  const skew = Int32Array.from(times)
    .sort()
    .reduce((sum, count, at) => sum + (2 * (unlisted + at + 1) - candidates - 1) * count, 0);
  return {
    coverage: times.length / candidates,
    popularity: popularity / places,
    novelty: novelty / places,
    concentration: skew / (candidates * places),
  };
}
