import { CHUNK_LENGTH } from '../../../common/arrays.ts';
import type { StringTable } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import {
  formatScore,
  takesValue,
  testsFor,
  vertexTests,
  type VertexFilter,
} from '../../../common/graphs/vertex-table.ts';
import type { Session } from '../../analysis.ts';
import { exactCount, openVertexColumn, type VertexColumn } from './open-column.ts';
import { TextIndex } from './texts.ts';

type Test = (value: number) => boolean;

function textTest({ cancel }: Session, texts: StringTable, { test, value }: VertexFilter): Test {
  if (!takesValue(test)) return (code) => code < 0 === (test === 'missing');
  if (test === 'contains') {
    const marks = new TextIndex(texts, cancel).find(value);
    return (code) => code >= 0 && marks[code]! > 0;
  }
  const wanted = texts.codeOf(value);
  return (code) => code >= 0 && (code === wanted) === (test === 'is');
}

function numberTest(column: VertexColumn, { test, value }: VertexFilter): Test {
  if (!takesValue(test)) return (cell) => Number.isNaN(cell) === (test === 'missing');
  const typed = value.trim() === '' ? NaN : Number(value);
  if (Number.isNaN(typed)) throw new InputError(`${column.title} holds numbers, and "${value}" is not one.`);
  // The bound is rounded as the values were.
  const bound = column.read(0, 0) instanceof Float32Array ? Math.fround(typed) : typed;
  const [below, equal, above] = [
    ['below', 'at-most', 'is-not'],
    ['is', 'at-most', 'at-least'],
    ['above', 'at-least', 'is-not'],
  ].map((tests) => tests.includes(test)) as [boolean, boolean, boolean];
  const exactly: Test = (cell) => (cell < bound ? below : cell > bound ? above : cell === bound && equal);
  // A score is shown to four digits, and a bound copied from a row must keep that row.
  const shown = value.trim();
  if (column.type !== 'number' || column.source.type === 'attribute' || formatScore(typed) !== shown)
    return exactly;
  const reach = Math.abs(typed) / 1000;
  return (cell) => (Math.abs(cell - typed) < reach && formatScore(cell) === shown ? equal : exactly(cell));
}

/** A count that rounds to the bound may truly lie to either side of it. Moves each such cell to its side. */
function settleRounded(
  column: VertexColumn,
  value: string,
  cells: ReturnType<VertexColumn['read']>,
  start: number,
): void {
  const bound = /^\s*\d+\s*$/.test(value) ? BigInt(value) : Number(value);
  for (let at = 0; at < cells.length; at++) {
    const count = exactCount(column, cells[at]!, start + at);
    if (count !== undefined) cells[at] = count < bound ? -Infinity : count > bound ? Infinity : Number(value);
  }
}

/** Sets the mark of each vertex that fails to 0. A missing value passes only `missing`. */
export function applyFilter(session: Session, filter: VertexFilter, marks: Uint8Array): void {
  const column = openVertexColumn(session, filter.column);
  if (!testsFor(column.type).includes(filter.test))
    throw new InputError(
      `${column.title} holds ${column.texts ? 'text' : 'numbers'}, so "${vertexTests[filter.test]}" does not apply.`,
    );
  const passes = column.texts ? textTest(session, column.texts, filter) : numberTest(column, filter);
  for (let start = 0; start < marks.length; start += CHUNK_LENGTH) {
    session.cancel.throwIfCancelled();
    const cells = column.read(start, Math.min(CHUNK_LENGTH, marks.length - start));
    if (column.exact && takesValue(filter.test)) settleRounded(column, filter.value, cells, start);
    for (let at = 0; at < cells.length; at++) if (!passes(cells[at]!)) marks[start + at] = 0;
  }
}
