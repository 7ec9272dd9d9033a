// A model of ratings scores highest the items that it knows least, since a rating or two is not pulled far enough back
// to the mean. So its lists take first the items that are rated at least half as often as a usual rating's item is.

/** With this many ratings, an item's mean is known to about a tenth of a star. */
const ENOUGH_RATINGS = 100;
/** Under 1, so that items which are all rated about equally often all stay. */
const SHARE_OF_USUAL = 0.5;
/** However short the head is, this many items stay, or a quarter of a small catalogue. */
const LEAST_ITEMS = 100;

/** The training ratings that an item needs, to be in a rating model's default lists. */
export function wellRatedFrom(itemCounts: Int32Array): number {
  const counts = itemCounts.filter((count) => count > 0).sort();
  let left = counts.reduce((sum, count) => sum + count, 0) / 2;
  const usual = counts.find((count) => (left -= count) <= 0)!;
  const lastOfHead = counts.at(-Math.min(LEAST_ITEMS, Math.ceil(counts.length / 4)))!;
  return Math.min(ENOUGH_RATINGS, Math.ceil(SHARE_OF_USUAL * usual), lastOfHead);
}
