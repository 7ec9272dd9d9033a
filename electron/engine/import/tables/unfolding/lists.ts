import { rowFlags } from '../batch.ts';
import type { Batch } from '../table.ts';
import type { Heading } from '../evidence/blocks.ts';
import { MEMBER_WRAPPING } from '../evidence/list-frame.ts';
import type { ListsFound } from '../evidence/lists.ts';
import { linesWithoutPairs, type Unfolder } from './pair-batch.ts';

const [COLON, BRACE] = [0x3a, 0x7b];

const isWrapping = new Uint8Array(256).map((_, byte) =>
  Number(MEMBER_WRAPPING.includes(String.fromCharCode(byte))),
);

type Visit = (start: number, end: number) => void;

/** Visits the parts of one cell, without their quotes and brackets. */
function eachPart(bytes: Buffer, start: number, end: number, separator: number, visit: Visit): void {
  for (let next = start; start < end; start = ++next) {
    while (next < end && bytes[next] !== separator) next++;
    let stop = next;
    while (start < stop && isWrapping[bytes[start]!]) start++;
    while (stop > start && isWrapping[bytes[stop - 1]!]) stop--;
    visit(start, stop);
  }
}

/** A list on each line. Lines with no id of their own are numbered from 0. */
export function listUnfolder(
  { header, firstLine, rowIds = true, extra, inner, hasValues }: ListsFound,
  comments: boolean | undefined,
): Unfolder {
  const hasRelation = extra?.holds === 'relation';
  const skip = Number(rowIds) + Number(extra !== undefined);
  return {
    names: [rowIds ? 'list' : 'line', 'member', ...(hasRelation ? ['relation'] : hasValues ? ['value'] : [])],
    firstLine,
    headerLine: header?.line,
    passed: linesWithoutPairs(comments),
    start() {
      let count = 0;
      return ({ spans, firstCells, lines, bytes }, row, pairs) => {
        const [first, last, line] = [2 * firstCells[row]!, 2 * firstCells[row + 1]!, lines[row]!];
        const [start, stop] = rowIds ? [spans[first]!, spans[first + 1]!] : pairs.id(String(count++));
        const end = stop > start + 1 && bytes[stop - 1] === COLON ? stop - 1 : stop;
        let isLone = true;
        const add: Visit = (from, to) => {
          if (from === to) return;
          isLone = false;
          pairs.row(line, 0, start, end);
          let colon = hasValues ? from : to;
          while (colon < to && bytes[colon] !== COLON) colon++;
          pairs.cell(1, from, colon);
          if (colon < to) pairs.cell(2, colon + 1, to);
          if (hasRelation) pairs.cell(2, spans[first + 2]!, spans[first + 3]!);
        };
        for (let at = first + 2 * skip; at < last; at += 2) {
          if (inner) eachPart(bytes, spans[at]!, spans[at + 1]!, inner.charCodeAt(0), add);
          else add(spans[at]!, spans[at + 1]!);
        }
        if (isLone) pairs.row(line, rowFlags.lone, start, end);
      };
    },
  };
}

/** A member on each line, of `width` cells, under a heading. */
export function blockUnfolder(heading: Heading, width: number, firstLine: number): Unfolder {
  return {
    names: ['heading', 'member', ...Array<string>(width - 1).fill('')],
    firstLine,
    passed: linesWithoutPairs(heading !== 'hash'),
    start() {
      // A heading holds for the batches after its own too.
      let [id, start, end]: [Buffer, number, number] = [Buffer.alloc(0), 0, 0];
      let current: Batch | undefined;
      return (batch, row, pairs) => {
        const { spans, firstCells, lines, flags, bytes } = batch;
        const [first, cells, line] = [
          2 * firstCells[row]!,
          firstCells[row + 1]! - firstCells[row]!,
          lines[row]!,
        ];
        if (batch !== current) [current, [start, end]] = [batch, pairs.id(id)];
        const isHeading =
          heading === 'colon'
            ? bytes[spans[first + 1]! - 1] === COLON
            : cells === 2 &&
              (heading === 'hash' ? flags[row]! & rowFlags.marked : bytes[spans[first + 2]!] !== BRACE);
        if (isHeading) {
          const at = heading === 'hash' ? first + 2 : first;
          [start, end] = [spans[at]!, spans[at + 1]! - Number(heading === 'colon')];
          id = bytes.subarray(start, end);
          return pairs.row(line, rowFlags.lone, start, end);
        }
        const isLong = cells > width && spans[first + 2 * width + 1]! > spans[first + 2 * width]!;
        pairs.row(line, isLong ? rowFlags.long : flags[row]! & rowFlags.marked, start, end);
        for (let cell = 0; cell < Math.min(cells, width); cell++)
          pairs.cell(cell + 1, spans[first + 2 * cell]!, spans[first + 2 * cell + 1]!);
      };
    },
  };
}
