// What the user says of a finished dataset's attributes: which give the names, and which are categories.
import { chunksOf } from '../../common/arrays.ts';
import {
  endpointDomains,
  type AttributeRecord,
  type Dataset,
  type DatasetRecord,
  type Domain,
} from '../../common/dataset.ts';
import { allTexts, textPages } from '../../common/datasets/text-pages.ts';
import { InputError } from '../../common/errors.ts';
import type { AttributeChoices } from '../../common/import/options.ts';
import type { RunRecord } from '../../common/run.ts';
import type { AttributeWriter } from './writing/attribute-writer.ts';
import { DescribedIds } from './writing/described-ids.ts';
import { cellsOf } from './writing/dictionary.ts';
import type { ArrayFolder } from '../project/storage/array-folder.ts';
import { attributeFile, StoredDataset } from '../project/storage/stored-dataset.ts';

/** A column of the rows names the ids at one end if it differs for the same id in no more than this share of rows. */
const MOST_CONFLICTS = 0.05;

/** By `owner.name`, or by the name alone. That means the attribute of the ids, if the rows have one like it. */
function attributesCalled({ name: title, attributes }: DatasetRecord, wanted: string): AttributeRecord[] {
  const matches = [
    attributes.filter(({ owner, name }) => `${owner}.${name}` === wanted),
    attributes.filter(({ owner, name }) => name === wanted && owner !== 'rows'),
    attributes.filter(({ name }) => name === wanted),
  ].find((some) => some.length > 0);
  if (matches) return matches;
  const known = [...new Set(attributes.map(({ name }) => name))].slice(0, 30);
  throw new InputError(`${title} has no attribute "${wanted}". It has: ${known.join(', ') || 'none'}.`);
}

/** An attribute as a number for each place, NaN where it has none, and the text that such a number stands for. */
function valuesOf(
  dataset: Dataset,
  { owner, name }: Pick<AttributeRecord, 'owner' | 'name'>,
): {
  read(start: number, count: number): Float64Array;
  textOf(value: number): string;
} {
  const attribute = dataset.attribute(owner, name);
  if (attribute.type === 'number')
    return { read: (start, count) => attribute.values.read(start, count), textOf: String };
  const texts = allTexts(attribute.texts);
  return {
    read: (start, count) =>
      new Float64Array(attribute.codes.read(start, count)).map((code) => (code < 0 ? NaN : code)),
    textOf: (code) => texts[code]!,
  };
}

/** Gives each id that has a value in `source` its text in `target`. */
export function copyAsText(dataset: Dataset, domain: Domain, source: string, target: AttributeWriter): void {
  const { read, textOf } = valuesOf(dataset, { owner: domain, name: source });
  for (const [{ length }, start] of textPages(dataset.ids(domain)))
    setTexts(target, read(start, length), textOf, start);
}

function setTexts(
  target: AttributeWriter,
  values: Float64Array,
  textOf: (value: number) => string,
  start = 0,
): void {
  target.set(
    cellsOf(Array.from(values, (value) => (Number.isNaN(value) ? '' : textOf(value)))),
    (at) => start + at,
  );
}

/** The end of the rows that a column of theirs goes with, such as the item for a title, and each id's first value. */
function endNamedBy(dataset: Dataset, column: AttributeRecord): { domain: Domain; values: Float64Array } {
  const { read } = valuesOf(dataset, column);
  const ends = endpointDomains(dataset.record.kind).map((domain, side) => {
    const values = new Float64Array(dataset.ids(domain).length).fill(NaN);
    let conflicts = 0;
    for (const [codes, start] of chunksOf(side === 0 ? dataset.from : dataset.to)) {
      read(start, codes.length).forEach((value, at) => {
        const earlier = values[codes[at]!]!;
        if (Number.isNaN(earlier)) values[codes[at]!] = value;
        else if (value !== earlier && !Number.isNaN(value)) conflicts++;
      });
    }
    return { domain, values, conflicts, named: values.filter((value) => !Number.isNaN(value)).length };
  });
  // Where both ends fit, the one with fewer ids repeats its names less.
  const [best] = ends.reverse().sort((a, b) => a.conflicts - b.conflicts || a.named - b.named);
  if (best!.conflicts <= MOST_CONFLICTS * dataset.record.rows) return best!;
  throw new InputError(
    `"${column.name}" cannot give names: it differs between rows that have the same id, at either end. Choose a column that has one value for each id.`,
  );
}

/** Writes the target's new attributes beside the dataset's own, and returns the record that has them. */
export function withAttributesOf(target: DescribedIds, dataset: Dataset, folder: ArrayFolder): DatasetRecord {
  const { record } = dataset;
  let file = record.attributes.length;
  const added = target.attributes.map((attribute, at): AttributeRecord => {
    // The files of an addition that was undone stay, so that it can be redone.
    while (folder.has(attributeFile(file))) file++;
    const saved = attribute.save(folder, attributeFile(file), dataset.ids(attribute.owner as Domain).length);
    return file === record.attributes.length + at ? saved : { ...saved, file };
  });
  const nameAttributes = { ...record.nameAttributes, ...target.nameAttributes };
  return {
    ...record,
    attributes: [...record.attributes, ...added],
    ...(target.names.size > 0 && { nameAttributes }),
  };
}

/** Names are a text attribute of the ids, so any other attribute is copied into one. */
function namedBy(record: DatasetRecord, folder: ArrayFolder, attribute: AttributeRecord): DatasetRecord {
  const { owner, name, type } = attribute;
  const asText = type === 'text' ? name : `${name} as text`;
  if (
    owner !== 'rows' &&
    record.attributes.some((other) => other.owner === owner && other.name === asText && other.type === 'text')
  )
    return { ...record, nameAttributes: { ...record.nameAttributes, [owner]: asText } };

  const dataset = new StoredDataset(folder, record);
  const target = new DescribedIds(record.kind, record.attributes);
  try {
    const end = owner === 'rows' ? endNamedBy(dataset, attribute) : undefined;
    const domain = end?.domain ?? (owner as Domain);
    const names = target.addAttribute(domain, end ? name : asText);
    // A column names only one end of the edges, so the other vertices keep the names that they have.
    const base = !end ? name : domain === 'vertices' ? record.nameAttributes?.vertices : undefined;
    if (base !== undefined) copyAsText(dataset, domain, base, names);
    if (end) setTexts(names, end.values, valuesOf(dataset, attribute).textOf);
    target.useAsNames(domain, names);
    return withAttributesOf(target, dataset, folder);
  } finally {
    target.close();
  }
}

/** The others keep their files. An attribute that a run or the dataset's labels rest on stays. */
export function withoutAttributes(
  record: DatasetRecord,
  wanted: string[],
  runs: readonly RunRecord[],
): DatasetRecord {
  const removed = wanted.flatMap((name) => attributesCalled(record, name));
  if (removed.length === 0) return record;
  for (const { owner, name } of removed) {
    const isUsedIn = (settings: unknown): boolean =>
      typeof settings === 'string'
        ? settings === name || settings.split(/[^\p{L}\p{N}_]+/u).includes(name)
        : typeof settings === 'object' && Object.values(settings ?? {}).some(isUsedIn);
    const run = runs.find(({ datasetId, parameters }) => datasetId === record.id && isUsedIn(parameters));
    const use = run
      ? `the run "${run.name}" uses it`
      : owner === 'vertices' && name === record.labelAttribute
        ? 'it labels the vertices'
        : owner === 'items' && isUsedIn(record.lists) && 'the lists are restricted by it';
    if (use) throw new InputError(`"${name}" cannot be removed, because ${use}.`);
  }
  const attributes = record.attributes.flatMap((one, position) =>
    removed.includes(one) ? [] : { ...one, file: one.file ?? position },
  );
  const names = Object.entries(record.nameAttributes ?? {}).filter(
    ([domain, source]) => !removed.some(({ owner, name }) => owner === domain && name === source),
  );
  return { ...record, attributes, nameAttributes: Object.fromEntries(names) };
}

export function withChoices(
  given: DatasetRecord,
  folder: ArrayFolder,
  { namesFrom = [], categories = [] }: AttributeChoices,
): DatasetRecord {
  let record = given;
  for (const wanted of namesFrom) {
    for (const attribute of attributesCalled(record, wanted)) record = namedBy(record, folder, attribute);
  }
  // Texts are categories as they are.
  const marked = categories
    .flatMap((wanted) => attributesCalled(record, wanted))
    .filter(({ type }) => type === 'number');
  return {
    ...record,
    attributes: record.attributes.map((one) => (marked.includes(one) ? { ...one, category: true } : one)),
  };
}
