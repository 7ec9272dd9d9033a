import { looksMissing } from '../../values/numbers.ts';
import { cellsOf } from '../../writing/dictionary.ts';
import { rowFlags, type Batch } from '../batch.ts';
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
function absentWords(): (bytes: Buffer, start: number, end: number) => boolean {
  const known = new Map<number, boolean>();
  return (bytes, start, end) => {
    if (end - start > 6 || (bytes[end - 1]! >= ZERO && bytes[end - 1]! <= ZERO + 9)) return false;
    const key = bytes.readUIntLE(start, end - start);
    if (known.has(key)) return known.get(key)!;
    const word = bytes.toString('utf8', start, end);
    const isAbsent = looksMissing(word) || /^(false|no)$/i.test(word);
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
  const { header, firstLine, rowIds, columns, hasValues } = found;
  const names = cellsOf(columns);
  const text = names.bytes.subarray(0, names.spans.at(-1) ?? 0);
  const hasTotals = TOTALS.test(columns.at(-1) ?? '');
  const used = columns.length - Number(hasTotals);
  const isAbsentWord = absentWords();
  return {
    names: ['row', 'column', ...(hasValues ? ['cell'] : [])],
    firstLine,
    headerLine: header?.line,
    passed: linesWithoutPairs(comments),
    start() {
      let [count, namesAt] = [0, 0];
      let current: Batch | undefined;
      return (batch, row, pairs) => {
        const { spans, firstCells, lines, bytes } = batch;
        if (batch !== current) [current, namesAt] = [batch, pairs.include(text)];
        const [head, line] = [2 * firstCells[row]!, lines[row]!];
        const first = head + 2 * Number(rowIds);
        let cells = firstCells[row + 1]! - first / 2;
        while (cells > columns.length && spans[first + 2 * cells - 2] === spans[first + 2 * cells - 1])
          cells--;
        const [start, end] = rowIds
          ? [spans[head]!, spans[head + 1]!]
          : pairs.id(rowNames?.[count] ?? String(count));
        count++;
        if (cells > columns.length) return pairs.pass(batch, row, rowFlags.long);
        if (rowIds && end - start < 13 && TOTALS.test(bytes.toString('latin1', start, end)))
          return pairs.row(line, 0, start, end);
        pairs.row(line, rowFlags.lone, start, end);
        for (let column = 0; column < Math.min(cells, used); column++) {
          const [from, to] = [spans[first + 2 * column]!, spans[first + 2 * column + 1]!];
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
