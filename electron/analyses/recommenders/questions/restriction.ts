import { InputError } from '../../../common/errors.ts';
import type { AttributeRule, Restriction } from './answers.ts';
import { itemAttribute, type ItemAttribute } from './attributes.ts';
import { requireItem } from './lookup.ts';
import type { TrainedModel } from './trained-model.ts';

const SHOWN_VALUES = 25;

function numberTest(name: string, numbers: Float64Array, rule: AttributeRule): (item: number) => boolean {
  const { least = -Infinity, most = Infinity } = rule;
  const wanted = rule.values?.map((text) => {
    if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
    throw new InputError(`The attribute "${name}" holds numbers, and "${text}" is not one.`);
  });
  return (item) =>
    numbers[item]! >= least && numbers[item]! <= most && (wanted?.includes(numbers[item]!) ?? true);
}

function testOf(attribute: ItemAttribute, rule: AttributeRule): (item: number) => boolean {
  const { name } = attribute;
  if (attribute.type === 'number') return numberTest(name, attribute.numbers, rule);
  if (!rule.values || (rule.least ?? rule.most) !== undefined)
    throw new InputError(`The attribute "${name}" holds text, so it takes values and not bounds.`);
  const { texts, values, codes } = attribute;
  const passes = new Uint8Array(texts.length);
  for (const wanted of rule.values) {
    let found = false;
    texts.forEach((text, code) => {
      if (text === wanted || values[code]!.includes(wanted)) [passes[code], found] = [1, true];
    });
    if (found) continue;
    // A misspelt value would otherwise exclude nothing, and say nothing.
    const known = [...new Set(values.flat())];
    const shown = known.slice(0, SHOWN_VALUES).join(', ') + (known.length > SHOWN_VALUES ? ' and more' : '');
    throw new InputError(`No item has "${wanted}" as its ${name}. The values are: ${shown}.`);
  }
  return (item) => passes[codes[item]!] === 1;
}

async function flagsOf(model: TrainedModel, items: string[]): Promise<Uint8Array> {
  const ids = model.session.dataset.ids('items');
  const flags = new Uint8Array(ids.length);
  for (const text of items) {
    const code = ids.codeOf(text);
    flags[code >= 0 ? code : await requireItem(model, text)] = 1;
  }
  return flags;
}

/** A flag for each item that the restriction lets through. It is shared, and must not be written to. */
export function allowedItems(model: TrainedModel, restriction: Restriction = {}): Promise<Uint8Array> {
  const { where = [], allow, deny, minRatings = 0 } = restriction;
  const build = async (): Promise<Uint8Array> => {
    const counts = await model.counts('items');
    const tests = [(item: number) => counts[item]! >= minRatings];
    for (const rule of where) {
      const passes = testOf(await itemAttribute(model.session, rule.attribute), rule);
      tests.push((item) => passes(item) !== (rule.exclude ?? false));
    }
    const [listed, barred] = [allow && (await flagsOf(model, allow)), deny && (await flagsOf(model, deny))];
    if (listed) tests.push((item) => listed[item] === 1);
    if (barred) tests.push((item) => barred[item] === 0);
    return new Uint8Array(counts.length).map((_, item) => Number(tests.every((test) => test(item))));
  };
  return model.resident('allowed items', build, restriction);
}
