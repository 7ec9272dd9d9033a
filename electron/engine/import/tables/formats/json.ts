// JSON is parsed a line at a time, so that a bad record costs one line and the report can name it.
import { InputError } from '../../../../common/errors.ts';
import type { TableFormat } from '../../format.ts';
import { limits, mebibytes } from '../../limits.ts';
import { headOf } from '../../source/bytes.ts';
import { lineGroups, type Source } from '../../source/source.ts';
import { batchesOf, type ParsedRow } from '../batch.ts';
import { checkColumnCount, SAMPLE_ROWS, sampleOf, type Table } from '../table.ts';
import { isRecord, recordsIn, type Fields } from './json-documents.ts';

interface Parsed {
  /** Absent on a blank line; text where the line is no record. */
  record?: Fields | string;
  line: number;
}

const FRAGILE = /\d{16}|NaN|Infinity/;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?(?:\d[\d.eE+-]*|Infinity)|NaN/g;

/** Keeps the digits of long ids, which a double would round, and takes the NaN that Python writes. */
function parse(text: string): unknown {
  if (!FRAGILE.test(text)) return JSON.parse(text);
  return JSON.parse(
    text.replace(TOKEN, (token) => (token[0] !== '"' && FRAGILE.test(token) ? `"${token}"` : token)),
  );
}

/** Nested objects become columns such as `user.id`. */
function flatten(
  record: Fields,
  prefix = '',
  depth = 0,
  into = new Map<string, string>(),
): Map<string, string> {
  for (const [key, value] of Object.entries(record)) {
    if (!isRecord(value)) into.set(prefix + key, String(value ?? '').trim());
    else if (Array.isArray(value)) into.set(prefix + key, value.filter((part) => !isRecord(part)).join('|'));
    else if (depth < 3) flatten(value, `${prefix}${key}.`, depth + 1, into);
  }
  return into;
}

async function tableOf(source: Source, groups: () => AsyncIterable<Parsed[]>): Promise<Table> {
  const keys = new Set<string>();
  let records = 0;
  for await (const group of groups()) {
    for (const { record } of group.slice(0, SAMPLE_ROWS)) {
      if (isRecord(record)) for (const key of flatten(record).keys()) keys.add(key);
    }
    checkColumnCount(source.name, keys.size);
    if ((records += group.length) >= SAMPLE_ROWS) break;
  }
  if (keys.size === 0)
    throw new InputError(`${source.name} is not JSON with one record on each line, nor an array of records.`);
  const names = [...keys];

  async function* rows(): AsyncGenerator<ParsedRow[]> {
    for await (const group of groups()) {
      yield group.map(({ record, line }) => {
        if (!isRecord(record))
          return { cells: record ? [record] : [], line, malformed: record !== undefined };
        const fields = flatten(record);
        if (fields.size > names.length)
          source.report.note(`fields that first occur after ${SAMPLE_ROWS} records are not kept.`);
        return { cells: names.map((name) => fields.get(name) ?? ''), line };
      });
    }
  }
  const sample = ((await sampleOf(rows())) as ParsedRow[]).filter((row) => !row.malformed);
  // Arrays have no keys, so the first may be a header.
  const areKeys = names.some((name, at) => name !== String(at));
  return { names: areKeys ? names : undefined, sample, batches: (width) => batchesOf(rows(), width) };
}

function parseLine(text: string, line: number): Parsed {
  if (text.trim() === '') return { line };
  try {
    const record = parse(text.endsWith(',') ? text.slice(0, -1) : text);
    return { record: isRecord(record) ? record : text, line };
  } catch {
    return { record: text, line };
  }
}

/** Whether an object goes on to the end of the text, so that it is not the first of many lines. */
function isOneObject(start: string): boolean {
  return /^\{\s*"/.test(start) && !/[\r\n]\{|^.*\}(,$|,?[ \t]*[\r\n]\s*[^\s"}])/.test(start.trimEnd());
}

export const jsonLines: TableFormat = {
  name: 'jsonl',
  title: 'JSON Lines',
  recognises: (start) =>
    !isOneObject(start) &&
    /^\{\s*["}]|^\[[^\r\n{[]*,[^\r\n]*\]\s*[\r\n]\s*\[/.test(start.replace(/^((#|\/\/).*\s*){1,100}/, '')),
  open: (source) =>
    tableOf(source, async function* () {
      for await (const [lines, first] of lineGroups(source))
        yield lines.map((text, at) => parseLine(text, first + at));
    }),
};

export const jsonArray: TableFormat = {
  name: 'json',
  title: 'JSON',
  recognises: (start) => isOneObject(start) || /^\[\s*(\{\s*["}]|\[\s*[^'\s]|\])/.test(start),
  async open(source) {
    const { head, whole } = await headOf(source.text(), limits.heldBytes);
    if (!whole)
      throw new InputError(
        `${source.name} is one JSON value of more than ${mebibytes(limits.heldBytes)}, which is the limit. Save it as JSON Lines.`,
      );
    let document: unknown;
    try {
      document = parse(head.toString());
    } catch (error) {
      throw new InputError(`${source.name} is not valid JSON: ${(error as Error).message}.`);
    }
    const records = recordsIn(document, source.report);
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
