// Any analysis's result as tables, so that a new one can be printed, exported and reported with no code of its own.
import { formatCount, capitalised } from '../format.ts';
import type { RunRecord } from '../run.ts';
import type { Cell, ColumnType, ShownColumn, SmallTable } from '../table.ts';

type Fields = Record<string, unknown>;

export const SUMMARY_TABLE = 'summary';

/** "testRmse" gives "Test RMSE". */
export function headingOf(key: string): string {
  const words = key.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return capitalised(words.replace(/\b(rmse|mae|ndcg|map)\b/g, (word) => word.toUpperCase()));
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isScalar(value: unknown): boolean {
  return typeof value !== 'object' || value === null;
}

function typeOf(name: string, values: unknown[]): ColumnType {
  const given = values.filter((value) => value !== null && value !== undefined);
  if (given.every((value) => typeof value === 'number')) {
    return given.length > 0 && given.every(Number.isSafeInteger) ? 'integer' : 'number';
  }
  if (given.every((value) => typeof value === 'boolean')) return 'boolean';
  // An id can be all digits too, so the name has its say.
  const isDecimal = given.every((value) => typeof value === 'string' && /^(0|[1-9]\d*)$/.test(value));
  return isDecimal && /count|subgraphs|embeddings|triangles/i.test(name) ? 'count' : 'text';
}

function cellOf(value: unknown, type: ColumnType): Cell {
  if (value === null || value === undefined) return null;
  if (!isScalar(value)) return JSON.stringify(value);
  return type === 'text' ? String(value) : (value as Cell);
}

/** A column for each field. `given` says more of some of them. */
export function tableOf(
  name: string,
  title: string,
  records: Fields[],
  given: Record<string, Partial<ShownColumn>> = {},
): SmallTable {
  const keys = [...new Set(records.flatMap(Object.keys))];
  const columns = keys.map((key): ShownColumn => ({
    name: key,
    type: typeOf(
      key,
      records.map((record) => record[key]),
    ),
    ...given[key],
  }));
  const rows = records.map((record) => columns.map((column) => cellOf(record[column.name], column.type)));
  return { name, title, columns, rows };
}

function recordsOf(key: string, value: object): Fields[] {
  if (Array.isArray(value)) return value.map((item: unknown) => (isFields(item) ? item : { [key]: item }));
  return Object.entries(value).map(([name, item]: [string, unknown]) => {
    return isFields(item) ? { name, ...item } : { name, value: item };
  });
}

/** A group of lists gives a table for each of them. */
function tablesOf(path: string[], value: object): SmallTable[] {
  const members = Object.entries(value) as [string, unknown][];
  if (!Array.isArray(value) && members.length > 0 && members.every(([, member]) => Array.isArray(member))) {
    return members.flatMap(([key, member]) => tablesOf([...path, key], member as object));
  }
  const words = path.map((key) => key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)).join(' ');
  return [tableOf(words.replaceAll(' ', '-'), headingOf(words), recordsOf(path.at(-1)!, value))];
}

/** One row of the result's plain values, then a table for each list or group in it, and the run's history. */
export function resultTables({ result, history }: RunRecord): SmallTable[] {
  const fields = Object.entries({ history, ...result });
  const scalars = Object.fromEntries(fields.filter(([, value]) => isScalar(value)));
  const parts = fields
    .filter(([, value]) => !isScalar(value))
    .flatMap(([key, value]) => tablesOf([key], value))
    .sort((one, other) => Number(one.name === 'history') - Number(other.name === 'history'));
  return [tableOf(SUMMARY_TABLE, 'Summary', [scalars]), ...parts].filter(({ columns }) => columns.length > 0);
}

/** The headings and the cells as people read them. */
export function readableTable({ columns, rows }: Pick<SmallTable, 'columns' | 'rows'>): {
  headings: string[];
  texts: string[][];
} {
  return {
    headings: columns.map(({ name, heading }) => heading ?? headingOf(name)),
    texts: rows.map((row) =>
      columns.map(({ type, format }, at) => format?.(row[at] ?? null) ?? readableCell(row[at] ?? null, type)),
    ),
  };
}

/** For people: digits are grouped, and fractions rounded. */
export function readableCell(cell: Cell, type: ColumnType): string {
  if (cell === null || Number.isNaN(cell)) return '–';
  if (type === 'count' || type === 'integer') return formatCount(BigInt(cell));
  if (typeof cell === 'boolean') return cell ? 'yes' : 'no';
  if (typeof cell !== 'number') return String(cell);
  if (cell !== 0 && Math.abs(cell) < 1e-3) return cell.toExponential(2);
  return cell.toLocaleString('en-US', { minimumFractionDigits: 4, maximumFractionDigits: 4 });
}
