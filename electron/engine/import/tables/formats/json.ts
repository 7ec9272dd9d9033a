import { InputError } from '../../../../common/errors.ts';
import type { TableFormat } from '../../format.ts';
import { limits } from '../../limits.ts';
import type { Source } from '../../source/source.ts';
import { batchesOf, withRows, type ParsedRow } from '../batch.ts';
import { SAMPLE_ROWS, type Batch, type Table } from '../table.ts';
import { recordsIn } from './json-documents.ts';
import { cutLines, isOnePerLine, recordGroups, type Parsed } from './json-records.ts';
import { flatten, isOneValue, isRecord, readDocument, withoutPreamble } from './json-values.ts';

/** A preview looks through no more lines than this for keys. */
const PREVIEW_LINES = 1 << 17;
/** The sample gets this many records that have a late key, so that its role can be guessed. */
const LATE_ROWS = 100;

type Groups = () => AsyncIterable<Parsed[]>;

function addKeys({ record }: Parsed, keys: Set<string>): string[] {
  const own = isRecord(record) ? [...flatten(record).keys()] : [];
  for (const key of own) keys.add(key);
  return own;
}

function checkKeyCount({ name }: Source, keys: Set<string>, { line }: Parsed): void {
  if (keys.size <= limits.columns) return;
  throw new InputError(
    `${name} has more than ${limits.columns} different fields by record ${line}, which is the limit on columns. If their names are ids, write a record for each pair of ids.`,
  );
}

/** Adds the keys that the first records lack, and returns some records that have them. Without `groups`, each line is a record. */
async function findLateKeys(
  source: Source,
  groups: Groups | undefined,
  keys: Set<string>,
): Promise<Parsed[]> {
  const early = new Set(keys);
  const shown = new Map<string, number>();
  const examples: Parsed[] = [];
  const known = (): string[] => [...keys].filter((key) => early.has(key) || shown.get(key)! >= LATE_ROWS);
  for await (const cut of groups?.() ?? cutLines(source, known)) {
    const [group, line] = Array.isArray(cut) ? [cut, cut[0]?.line ?? 0] : [cut.odd, cut.batch.firstLine];
    for (const parsed of group) {
      const late = addKeys(parsed, keys).filter((key) => !early.has(key));
      if (late.some((key) => (shown.get(key) ?? 0) < LATE_ROWS) && examples.length < SAMPLE_ROWS)
        examples.push(parsed);
      for (const key of late) shown.set(key, (shown.get(key) ?? 0) + 1);
      checkKeyCount(source, keys, parsed);
    }
    if (source.isPreview && line > PREVIEW_LINES) break;
  }
  return examples;
}

async function tableOf(source: Source, groups: Groups, areLines = false): Promise<Table> {
  const first: Parsed[] = [];
  for await (const group of groups()) {
    if (first.push(...group.slice(0, SAMPLE_ROWS - first.length)) === SAMPLE_ROWS) break;
  }
  const keys = new Set<string>();
  for (const parsed of first) {
    addKeys(parsed, keys);
    checkKeyCount(source, keys, parsed);
  }
  if (keys.size === 0)
    throw new InputError(`${source.name} is not JSON with one record on each line, nor an array of records.`);
  // Arrays have no keys, so the first may be a header.
  const areKeys = [...keys].some((name, at) => name !== String(at));
  const late =
    areKeys && first.length === SAMPLE_ROWS
      ? await findLateKeys(source, areLines ? undefined : groups, keys)
      : [];
  const names = [...keys];
  const places = new Map(names.map((name, column) => [name, column]));

  function rowOf({ record, line }: Parsed): ParsedRow {
    if (!isRecord(record)) return { cells: record ? [record] : [], line, malformed: record !== undefined };
    const fields = flatten(record);
    if (!areKeys) return { cells: [...fields.values()], line };
    // A row ends at its last field, so that late and rare fields cost the other rows little.
    const cells: string[] = [];
    for (const [name, cell] of fields) {
      const column = places.get(name) ?? -1;
      while (cells.length <= column) cells.push('');
      if (column >= 0) cells[column] = cell;
    }
    return { cells, line, malformed: cells.length === 0 && fields.size > 0 };
  }
  async function* rows(): AsyncGenerator<ParsedRow[]> {
    for await (const group of groups()) yield group.map(rowOf);
  }
  async function* cutBatches(): AsyncGenerator<Batch> {
    for await (const { batch, odd } of cutLines(source, () => names)) yield withRows(batch, odd.map(rowOf));
  }
  const batches: Table['batches'] = (width) =>
    areKeys && areLines && width <= names.length ? cutBatches() : batchesOf(rows(), width);
  // The first row says where the data begins. The late ones come next, where every guess will see them.
  const sample = [...first.slice(0, 1), ...late, ...first.slice(1)]
    .map(rowOf)
    .filter((row) => !row.malformed)
    .map((row) => (areKeys ? { ...row, cells: names.map((_, column) => row.cells[column] ?? '') } : row));
  return { names: areKeys ? names : undefined, sample, batches };
}

export const jsonLines: TableFormat = {
  name: 'jsonl',
  title: 'JSON Lines',
  recognises: (start) =>
    !isOneValue(start) && /^\{\s*["}]|^\[[^\r\n{[]*,[^\r\n]*\]\s*[\r\n]\s*\[/.test(withoutPreamble(start)),
  open: (source) => tableOf(source, () => recordGroups(source), isOnePerLine(source)),
};

export const jsonArray: TableFormat = {
  name: 'json',
  title: 'JSON',
  recognises: (start) => isOneValue(start) || /^\[\s*\{\s*["}]/.test(withoutPreamble(start)),
  async open(source) {
    const records = recordsIn(await readDocument(source), source.report);
    source.report.note('the report numbers its records, not its lines.');
    return tableOf(source, async function* () {
      for (let start = 0; start < records.length; start += SAMPLE_ROWS) {
        source.monitor.cancel.throwIfCancelled();
        yield records.slice(start, start + SAMPLE_ROWS).map((record, at) => ({
          record: isRecord(record) ? record : String(record),
          line: start + at + 1,
        }));
      }
    });
  },
};
