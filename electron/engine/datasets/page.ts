import { endpointDomains, type AttributeRecord, type Dataset } from '../../common/dataset.ts';
import { displayNames } from '../../common/datasets/display-names.ts';
import { formatFloat32, formatTime, type DatasetPage } from '../../common/datasets/profile.ts';
import { InputError } from '../../common/errors.ts';
import { roleNames } from '../../common/import/preview.ts';

/** More would not be read, and a table of features may have thousands. */
const SHOWN_ATTRIBUTES = 50;

type Column = DatasetPage['columns'][number] & { cells: string[] };

function capitalised(word: string): string {
  return word[0]!.toUpperCase() + word.slice(1);
}

function rowColumns(dataset: Dataset, start: number, count: number): Column[] {
  const { kind, nameAttributes, hasExactValue, plainTimes } = dataset.record;
  const columns = endpointDomains(kind).flatMap((domain, side): Column[] => {
    const end = side === 0 ? 'from' : 'to';
    const [title, codes] = [capitalised(roleNames[kind][end]), [...dataset[end].read(start, count)]];
    const ids = codes.map((code) => dataset.ids(domain).get(code));
    if (nameAttributes?.[domain] === undefined) return [{ title, numeric: false, cells: ids }];
    return [
      { title, numeric: false, cells: codes.map(displayNames(dataset, domain)) },
      { title: `${title} id`, numeric: false, cells: ids },
    ];
  });
  if (dataset.givenValue)
    columns.push({
      title: capitalised(roleNames[kind].value),
      numeric: true,
      cells: Array.from(dataset.givenValue.read(start, count), (value) =>
        hasExactValue ? String(value) : formatFloat32(value),
      ),
    });
  if (dataset.time)
    columns.push({
      title: plainTimes ? 'Time' : 'Time (UTC)',
      numeric: true,
      cells: Array.from(dataset.time.read(start, count), (time) => formatTime(time, dataset.record)),
    });
  return columns;
}

function attributeColumn(
  dataset: Dataset,
  { owner, name }: AttributeRecord,
  start: number,
  count: number,
): Column {
  const attribute = dataset.attribute(owner, name);
  const cells =
    attribute.type === 'text'
      ? Array.from(attribute.codes.read(start, count), (code) => (code < 0 ? '' : attribute.texts.get(code)))
      : Array.from(attribute.values.read(start, count), (value) =>
          Number.isNaN(value) ? '' : String(value),
        );
  return { title: name, numeric: attribute.type === 'number', cells };
}

/** It reads only the rows asked for, so it takes the same time whatever the dataset's size. */
export function datasetPage(
  dataset: Dataset,
  of: AttributeRecord['owner'],
  first: number,
  most: number,
): DatasetPage {
  const { record } = dataset;
  if (of !== 'rows' && !endpointDomains(record.kind).includes(of))
    throw new InputError(`${record.name} has no ${of}.`);
  const total = of === 'rows' ? record.rows : dataset.ids(of).length;
  const start = Math.min(first, total);
  const count = Math.min(most, total - start);
  const attributes = record.attributes.filter(({ owner }) => owner === of).slice(0, SHOWN_ATTRIBUTES);
  const columns = [
    ...(of === 'rows'
      ? rowColumns(dataset, start, count)
      : [{ title: 'Id', numeric: false, cells: dataset.ids(of).slice(start, count) }]),
    ...attributes.map((attribute) => attributeColumn(dataset, attribute, start, count)),
  ];
  return {
    columns: columns.map(({ title, numeric }) => ({ title, numeric })),
    rows: Array.from({ length: count }, (_, row) => columns.map(({ cells }) => cells[row]!)),
    total,
  };
}
