// Whether a column of numbers with no telling name holds prices, which say nothing of liking. Ratings keep to a scale
// and differ among an item's users; counts are whole; money is written to the cent. A score may be too, which leaves
// two readings.
import { countsByCode } from './kinship.ts';
import { determines, distinctPairs, isScale, type ColumnProfile as Column } from './profile.ts';
import { describe } from './questions.ts';

const MOST_CHANCE = 1e-6;
const STARS = 5;
/** The widest scale that is rated in halves and quarters. */
const MARKS = 20;

/** As a price list does. Where most values are alike, as counts of 1 are, it takes many rows to tell. */
function belongsToItem(column: Column, user: Column, item: Column): boolean {
  if ((isScale(column) && column.distinct <= STARS) || !determines(item, column)) return false;
  const rows = Math.min(...[column, user, item].map(({ codes }) => codes.length));
  const [users, items] = [user, item].map((end) => ({ ...end, codes: end.codes.subarray(0, rows) }));
  const repeats = distinctPairs(users!, items!) - distinctPairs(items!, items!);
  const alike = countsByCode(column.codes).reduce((sum, count) => sum + (count / column.rows) ** 2, 0);
  return alike ** repeats < MOST_CHANCE;
}

function looksLikeMoney({ numbers, isInCents }: Column): boolean {
  const sorted = numbers.toSorted((a, b) => a - b);
  const quantile = (share: number): number => sorted[Math.floor(share * sorted.length)]!;
  if (!isInCents || quantile(0.1) < 0) return false;
  const offScale = numbers.filter((number) => !Number.isInteger(4 * number)).length;
  return quantile(0.8) > MARKS || (quantile(0.9) > 1 && offScale > Math.max(2, numbers.length / 4));
}

/** What speaks for prices, if anything does. */
export function signOfPrices(column: Column, [user, item]: Column[]): string | undefined {
  if (belongsToItem(column, user!, item!))
    return `${describe(column)} is the same wherever ${describe(item!)} is, as a price would be`;
  return looksLikeMoney(column)
    ? `${describe(column)} is written to the cent, as if it held prices`
    : undefined;
}
