import { looksMissing, roughNumber } from '../../values/numbers.ts';
import { cellsOf } from '../../writing/dictionary.ts';
import { rowFlags } from '../batch.ts';
import type { Batch } from '../table.ts';
import { TOTALS } from '../data-rows.ts';
import type { MatrixFound } from '../evidence/matrix.ts';
import { linesWithoutPairs, type Unfolder } from './pair-batch.ts';

const ZERO = 0x30;
/** What 0, 0.0, -0,00 and 0.000000e+00 are written with. */
const inZero = new Uint8Array(256).map((_, byte) => Number('0.,-+eE'.includes(String.fromCharCode(byte))));

function isZero(bytes: Buffer, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (!inZero[bytes[at]!]) return false;
  return bytes[end - 1] === ZERO;
}

/** Tells NA, nan and False from other words. They fill a sparse matrix, so each is made a string only once. */
function absentWords(keepsZeros: boolean): (bytes: Buffer, start: number, end: number) => boolean {
  const known = new Map<number, boolean>();
  return (bytes, start, end) => {
    if (end - start > 6 || (bytes[end - 1]! >= ZERO && bytes[end - 1]! <= ZERO + 9)) return false;
    const key = bytes.readUIntLE(start, end - start);
    if (known.has(key)) return known.get(key)!;
    const word = bytes.toString('utf8', start, end);
    const isAbsent =
      (looksMissing(word) && !/inf|#/i.test(word)) ||
      /^(false|no)$/i.test(word) ||
      (!keepsZeros && roughNumber(word) === 0);
    if (known.size < 1000) known.set(key, isAbsent);
    return isAbsent;
  };
}

interface Habits {
  keepsZeros: boolean;
  /** For rows that have no ids of their own. */
  rowNames?: string[];
  comments?: boolean;
}

/** A row for each cell that holds something. Rows with no id of their own are numbered from 0. */
export function matrixUnfolder(found: MatrixFound, { keepsZeros, rowNames, comments }: Habits): Unfolder {
  const { header, body, rowIds, idColumn, width, columns, hasValues } = found;
  const names = cellsOf(columns.map(({ name }) => name));
  const offsets = Int32Array.from(columns, ({ position }) => 2 * position);
  const text = names.bytes.subarray(0, names.spans.at(-1) ?? 0);
  // pandas calls the last row and the last column of its totals "All".
  const totals = columns.at(-1)?.name === 'All' ? /^All$/ : TOTALS;
  const hasTotals = totals.test(columns.at(-1)?.name ?? '');
  const used = columns.length - Number(hasTotals);
  const isAbsentWord = absentWords(keepsZeros);
  return {
    names: ['row', 'column', ...(hasValues ? ['cell'] : [])],
    firstLine: body[0]?.line ?? Infinity,
    headerLine: header?.line,
    passed: linesWithoutPairs(comments),
    start() {
      let [count, namesAt] = [0, 0];
      let current: Batch | undefined;
      return (batch, row, pairs) => {
        const { spans, firstCells, lines, bytes } = batch;
        if (batch !== current) [current, namesAt] = [batch, pairs.include(text)];
        const [first, line] = [2 * firstCells[row]!, lines[row]!];
        let last = 2 * firstCells[row + 1]!;
        while (last > first && spans[last - 2] === spans[last - 1]) last -= 2;
        const id = first + 2 * idColumn;
        const [start, end] = !rowIds
          ? pairs.id(rowNames?.[count] ?? String(count))
          : id < last
            ? [spans[id]!, spans[id + 1]!]
            : [0, 0];
        count++;
        if (last > first + 2 * width) return pairs.pass(batch, row, rowFlags.long);
        if (rowIds && end - start < 13 && totals.test(bytes.toString('latin1', start, end)))
          return pairs.row(line, 0, ...pairs.id('Total'));
        pairs.row(line, rowFlags.lone, start, end);
        for (let column = 0; column < used && first + offsets[column]! < last; column++) {
          const [from, to] = [spans[first + offsets[column]!]!, spans[first + offsets[column]! + 1]!];
          if (from === to || (isZero(bytes, from, to) ? !keepsZeros : isAbsentWord(bytes, from, to)))
            continue;
          pairs.row(line, 0, start, end);
          pairs.cell(1, namesAt + names.spans[2 * column]!, namesAt + names.spans[2 * column + 1]!);
          if (hasValues) pairs.cell(2, from, to);
        }
      };
    },
  };
}
