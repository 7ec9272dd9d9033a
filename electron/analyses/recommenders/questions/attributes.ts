import { splitValues } from '../../../common/conditions/texts.ts';
import type { Attribute, Dataset } from '../../../common/dataset.ts';
import { isCategory } from '../../../common/datasets/categories.ts';
import { allTexts } from '../../../common/datasets/text-pages.ts';
import type { ModelSide } from '../model.ts';
import type { Facet } from './answers.ts';
import type { Session } from '../../analysis.ts';

const LISTED_VALUES = 2000;
/** With more values than this, an attribute is a category only if its items share them. */
const FEW_VALUES = 50;

type ItemAttribute = { name: string } & (
  | { type: 'text'; codes: Int32Array; texts: string[]; /** For each text. */ values: string[][] }
  | { type: 'number'; numbers: Float64Array }
);

function load(name: string, stored: Attribute): ItemAttribute {
  if (stored.type === 'number') return { name, type: 'number', numbers: stored.values.read() };
  const texts = allTexts(stored.texts);
  return { name, type: 'text', codes: stored.codes.read(), texts, values: splitValues(texts) };
}

/** Numbers that name groups, as the texts that they stand for. */
function asGroups(name: string, numbers: Float64Array): ItemAttribute {
  const distinct = [...new Set(numbers.filter(Number.isFinite).sort())];
  const codeOf = new Map(distinct.map((value, code) => [value, code]));
  const codes = Int32Array.from(numbers, (value) => codeOf.get(value) ?? -1);
  const texts = distinct.map(String);
  return { name, type: 'text', codes, texts, values: texts.map((text) => [text]) };
}

/** Nothing for an attribute that is empty, or that tells each item apart as an address does. */
function facetOf(attribute: ItemAttribute): Facet | undefined {
  const { name } = attribute;
  if (attribute.type === 'number') {
    const known = attribute.numbers.filter(Number.isFinite).sort();
    return known.length > 0 ? { name, type: 'number', least: known[0]!, most: known.at(-1)! } : undefined;
  }
  const counts = new Map<string, number>();
  let described = 0;
  for (const code of attribute.codes) {
    if (code < 0) continue;
    described++;
    for (const value of attribute.values[code]!) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  if (counts.size === 0 || counts.size > Math.max(FEW_VALUES, described / 2)) return undefined;
  const values = Array.from(counts, ([value, items]) => ({ value, items })).sort((a, b) => b.items - a.items);
  const multiValued = attribute.values.some(({ length }) => length > 1);
  return { name, type: 'text', values: values.slice(0, LISTED_VALUES), multiValued };
}

type Faceted = { facet: Facet; attribute: ItemAttribute }[];

/** The attributes that group the users or the items, each with a summary of its values. */
export function facetsOf(dataset: Dataset, side: ModelSide): Faceted {
  const { attributes, nameAttributes } = dataset.record;
  return attributes
    .filter(({ owner, name }) => owner === side && name !== nameAttributes?.[side])
    .flatMap((record) => {
      const given = load(record.name, dataset.attribute(side, record.name));
      const isNumbered = given.type === 'number' && isCategory(dataset, record);
      const attribute = isNumbered ? asGroups(given.name, given.numbers) : given;
      const facet = facetOf(attribute);
      return facet ? [{ facet, attribute }] : [];
    });
}

export function itemFacets(session: Session): Promise<Faceted> {
  const { attributes, nameAttributes } = session.dataset.record;
  return session.resident('item facets', [attributes, nameAttributes], async () =>
    facetsOf(session.dataset, 'items'),
  );
}

/** NaN or no values, for an item without any. */
export function valuesOf(attribute: ItemAttribute, item: number): string[] | number {
  return attribute.type === 'number'
    ? attribute.numbers[item]!
    : (attribute.values[attribute.codes[item]!] ?? []);
}
