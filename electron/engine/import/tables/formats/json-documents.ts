// Finds the records in one JSON value, as pandas, NetworkX and web services lay them out.
import { InputError } from '../../../../common/errors.ts';
import type { ReportBuilder } from '../../report-builder.ts';
import { isKnownName } from '../column-names.ts';
import { isRecord, type Fields } from './json-values.ts';

function isTable(value: unknown): value is Fields[] {
  return Array.isArray(value) && isRecord(value[0]);
}

function byRow(columns: [string, Fields][]): Fields[] {
  const rows = new Set(columns.flatMap(([, cells]) => Object.keys(cells)));
  return [...rows].map((row) => Object.fromEntries(columns.map(([name, cells]) => [name, cells[row]])));
}

export function recordsIn(document: unknown, report: ReportBuilder): unknown[] {
  if (Array.isArray(document) || !isRecord(document)) return [document].flat();
  const { columns, data } = document;
  if (Array.isArray(columns) && isTable(data) && Array.isArray(data[0]))
    return data.map((row) => Object.fromEntries(columns.map((name, at) => [String(name), row?.[at]])));

  const entries = Object.entries(document);
  const tables = entries.filter(([, value]) => isTable(value)).map(([name]) => name);
  if (tables.includes('children'))
    throw new InputError(
      `${report.file} is a tree of nested children, which Weft does not read. Save it as node-link JSON.`,
    );
  const chosen = tables.length === 1 ? tables[0] : tables.find((name) => /^(links|edges)$/i.test(name));
  if (chosen !== undefined) {
    const others = tables.filter((name) => name !== chosen);
    if (others.length > 0) report.warn(`its ${chosen} were read, and not its ${others.join(' or ')}.`);
    return document[chosen] as unknown[];
  }
  if (!entries.every(([, value]) => isRecord(value))) return [document];
  const parts = entries as [string, Fields][];
  const areNames = (keys: string[]): boolean => keys.filter(isKnownName).length >= 2;
  const [outer, inner] = [Object.keys(document), Object.keys(parts[0]?.[1] ?? {})];
  // pandas numbers its rows from 0, and gives every column every row.
  const isFrame = parts.every(([, cells]) => Object.keys(cells).join() === inner.join());
  const numbersRows = (keys: string[], others: string[]): boolean =>
    isFrame && keys.every((key, at) => key === String(at)) && others.some((key) => /\D/.test(key));
  if (tables.length === 0 && (areNames(outer) || numbersRows(inner, outer))) return byRow(parts);
  if (tables.length === 0 && (areNames(inner) || numbersRows(outer, inner))) return Object.values(document);
  throw new InputError(
    `${report.file} is JSON, but not a table that Weft can make out. Save it as an array of records, or with one record on each line.`,
  );
}
