import { rowFlags, type Batch } from '../batch.ts';
import type { Heading } from '../evidence/blocks.ts';
import type { ListsFound } from '../evidence/lists.ts';
import { linesWithoutPairs, type Unfolder } from './pair-batch.ts';

const [COLON, BRACE] = [0x3a, 0x7b];

/** A list on each line. Lines with no id of their own are numbered from 0. */
export function listUnfolder(
  { header, firstLine, rowIds = true, hasRelation }: ListsFound,
  comments: boolean | undefined,
): Unfolder {
  const skip = Number(rowIds) + Number(hasRelation);
  return {
    names: ['list', 'member', ...(hasRelation ? ['relation'] : [])],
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
        for (let at = first + 2 * skip; at < last; at += 2) {
          if (spans[at] === spans[at + 1]) continue;
          isLone = false;
          pairs.row(line, 0, start, end);
          pairs.cell(1, spans[at]!, spans[at + 1]!);
          if (hasRelation) pairs.cell(2, spans[first + 2]!, spans[first + 3]!);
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
