// Whether an attribute's values name groups or measure amounts. Text always names groups; numbers may do either.
import type { AttributeRecord, Dataset } from '../dataset.ts';

const SAMPLED_VALUES = 1 << 18;
const GROUP_WORD =
  /^(class|classes|type|category|group|community|communities|comm|cluster|partition|module|block|component|label|department|dept|faction|conference|region|id|code|zip|postcode)$/;
const AMOUNT_WORD =
  /^(age|year|years|count|number|num|total|size|degree|weight|rating|stars|score|rank|level|depth|amount|price|quantity|time|step|hour|day|month)$/;

function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}

/**
 * Whole numbers are groups if the last telling word of their name says so ("community", but not "community size").
 * Without such a word they must repeat, and count from 0 or 1 with no gap, as a program numbers its groups.
 */
export function looksLikeCategory(name: string, values: Iterable<number>): boolean {
  const distinct = new Set<number>();
  let [known, least, most] = [0, Infinity, -Infinity];
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    if (!Number.isInteger(value)) return false;
    distinct.add(value);
    [known, least, most] = [known + 1, Math.min(least, value), Math.max(most, value)];
  }
  const word = wordsOf(name).findLast((one) => GROUP_WORD.test(one) || AMOUNT_WORD.test(one));
  if (word !== undefined) return GROUP_WORD.test(word);
  return (least === 0 || least === 1) && distinct.size === most - least + 1 && 2 * distinct.size <= known;
}

/** The user's mark, or else what the data suggests. */
export function isCategory(dataset: Dataset, { owner, name, category }: AttributeRecord): boolean {
  const attribute = dataset.attribute(owner, name);
  if (attribute.type === 'text') return true;
  if (category !== undefined) return category;
  if (owner === 'vertices' && name === dataset.record.labelAttribute) return true;
  const { values } = attribute;
  return looksLikeCategory(name, values.read(0, Math.min(values.length, SAMPLED_VALUES)));
}
