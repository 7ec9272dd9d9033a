// The columns that a dataset stores: those of its rows, with the attributes of their two ends, and those of its ids.
import type { Cells, ColumnInfo, OpenColumn } from '../conditions/columns.ts';
import {
  endpointDomains,
  type AttributeRecord,
  type Dataset,
  type DatasetRecord,
  type Domain,
} from '../dataset.ts';
import { InputError } from '../errors.ts';
import { capitalised } from '../format.ts';
import { roleNames } from '../import/preview.ts';
import { nounsOf } from './words.ts';

/** What a table has one line for. */
export type TableOwner = AttributeRecord['owner'];

const ENDS = ['from', 'to'] as const;
const singulars = { users: 'user', items: 'item' } as Partial<Record<TableOwner, 'user' | 'item'>>;

function column(key: string, title: string, type: 'text' | 'number'): ColumnInfo {
  return { key, title, fullTitle: title, type, categorical: type === 'text' };
}

export const ID_COLUMN = column('id', 'Id', 'text');

function attributeColumns({ attributes }: DatasetRecord, of: TableOwner): ColumnInfo[] {
  return attributes
    .filter(({ owner }) => owner === of)
    .map(({ name, type }) => ({ ...column(`attribute/${name}`, name, type), setsOf: singulars[of] }));
}

function nameKey({ nameAttributes }: DatasetRecord, domain: Domain): string[] {
  const name = nameAttributes?.[domain];
  return name === undefined ? [] : [`attribute/${name}`];
}

/** The keys of the columns that say what a line is: ids and display names. */
export function namingKeys(record: DatasetRecord, of: TableOwner): string[] {
  if (of !== 'rows') return [ID_COLUMN.key, ...nameKey(record, of)];
  const domains = endpointDomains(record.kind);
  return ENDS.flatMap((end, side) => namingKeys(record, domains[side]!).map((key) => `${end}/${key}`));
}

/** Conditions and exports call it a rating, whatever the screens do. */
function valueColumn(record: DatasetRecord): ColumnInfo {
  const own = column('value', capitalised(roleNames[record.kind].value), 'number');
  return record.kind === 'graph' ? own : { ...own, title: nounsOf(record).value };
}

export function storedColumns(record: DatasetRecord, of: TableOwner): ColumnInfo[] {
  const { kind, hasValue, hasTime, plainTimes, headings } = record;
  const domains = endpointDomains(kind);
  if (of !== 'rows' && !domains.includes(of)) throw new InputError(`${record.name} has no ${of}.`);
  if (of !== 'rows') return [ID_COLUMN, ...attributeColumns(record, of)];
  const ofEnds = ENDS.flatMap((side, at) => {
    const end = roleNames[kind][side];
    const attributes = attributeColumns(record, domains[at]!).map((one): ColumnInfo => {
      const [fullTitle, isName] = [`${end}.${one.title}`, nameKey(record, domains[at]!).includes(one.key)];
      const title = isName ? `${capitalised(end)} name` : fullTitle;
      return { ...one, key: `${side}/${one.key}`, title, fullTitle, end, minor: !isName };
    });
    return [...attributes, column(`${side}/id`, capitalised(end), 'text')];
  });
  return [
    ...ofEnds.filter(({ minor }) => !minor),
    ...(hasValue ? [{ ...valueColumn(record), heading: headings?.value }] : []),
    ...(hasTime
      ? [{ ...column('time', 'Time', 'number'), heading: headings?.time, isMoment: !plainTimes }]
      : []),
    ...attributeColumns(record, 'rows'),
    ...ofEnds.filter(({ minor }) => minor),
  ];
}

type Values = Pick<OpenColumn, 'read' | 'texts'>;

function counting(start: number, count: number): Int32Array {
  return new Int32Array(count).map((_, at) => start + at);
}

function valuesOfEnd(dataset: Dataset, end: 'from' | 'to', key: string): Values {
  const domain = endpointDomains(dataset.record.kind)[ENDS.indexOf(end)]!;
  const { read, texts } = valuesOf(dataset, domain, key);
  let all: Cells | undefined;
  return {
    texts,
    read(start, count) {
      const codes = dataset[end].read(start, count);
      if (key === ID_COLUMN.key) return codes;
      if (count === 1) return read(codes[0]!, 1);
      all ??= read(0, dataset.ids(domain).length);
      const cells = texts ? codes : new Float64Array(count);
      for (let at = 0; at < count; at++) cells[at] = all[codes[at]!]!;
      return cells;
    },
  };
}

function valuesOf(dataset: Dataset, of: TableOwner, key: string): Values {
  const [kind, ...path] = key.split('/');
  if (kind === 'from' || kind === 'to') return valuesOfEnd(dataset, kind, path.join('/'));
  if (kind === ID_COLUMN.key) return { read: counting, texts: dataset.ids(of as Domain) };
  const attribute =
    kind === 'attribute'
      ? dataset.attribute(of, path.join('/'))
      : ({ type: 'number', values: kind === 'time' ? dataset.time! : dataset.givenValue! } as const);
  if (attribute.type === 'number') return { read: (start, count) => attribute.values.read(start, count) };
  return { read: (start, count) => attribute.codes.read(start, count), texts: attribute.texts };
}

/** One of `storedColumns`. */
export function openStoredColumn(dataset: Dataset, of: TableOwner, info: ColumnInfo): OpenColumn {
  return { ...info, ...valuesOf(dataset, of, info.key) };
}
