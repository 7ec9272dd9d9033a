// Lists that have a line for each member, under a line that says whose list it is.
import { looksNumeric } from '../../values/numbers.ts';
import { shapeOf } from '../first-row.ts';
import { filledWidth, type TextRow } from '../table.ts';

/**
 * `colon` is the Netflix Prize's `17:`, `hash` is the `# name` of LGL files, and `degree` is the `name 3` of
 * NetworkX's adjacency lists of many lines.
 */
export type Heading = 'colon' | 'hash' | 'degree';

function headsByColon(rows: TextRow[]): boolean {
  const isHeading = (row: TextRow): boolean => filledWidth(row) === 1 && row.cells[0]!.endsWith(':');
  const headings = rows.filter(isHeading);
  const isTitle = headings.length === 1 && !/^\d+:$/.test(headings[0]!.cells[0]!);
  const holdsMore = rows.some((row) => !isHeading(row) && row.cells[0]!.endsWith(':'));
  const [first, second] = headings.map(({ cells }) => shapeOf(cells[0]!));
  const areAlike = first === '0:' || first === second || headings.length > 2;
  return headings[0] === rows[0] && headings.length < rows.length && areAlike && !isTitle && !holdsMore;
}

function headsByHash(rows: TextRow[]): boolean {
  const [headings, members] = [rows.filter((row) => row.marked), rows.filter((row) => !row.marked)];
  const shapes = new Set(members.map(({ cells }) => shapeOf(cells[0]!)));
  const isList = members.every(({ cells }) => cells.length === 1);
  return (
    headings[0] === rows[0] &&
    members.length > 0 &&
    headings.every(({ cells }) => cells.length === 2 && cells[0] === '#') &&
    members.every(({ cells }) => cells.length === 1 || (cells.length === 2 && looksNumeric(cells[1]!))) &&
    (headings.at(-1)!.line > members[0]!.line || (isList && shapes.has(shapeOf(headings[0]!.cells[1]!)))) &&
    (isList || headings.some(({ cells }) => shapes.has(shapeOf(cells[1]!))))
  );
}

function headsByDegree(rows: TextRow[]): boolean {
  let due = 0;
  for (const { cells } of rows) {
    if (cells.length !== 2 || !(due > 0 ? /^\{/ : /^\d+$/).test(cells[1]!)) return false;
    due = due > 0 ? due - 1 : Number(cells[1]);
  }
  return rows.some(({ cells }) => cells[1]!.startsWith('{'));
}

/** `filled` includes the comments. */
export function findHeading(filled: TextRow[]): Heading | undefined {
  const plain = filled.filter((row) => !row.marked);
  if (plain.length === 0) return undefined;
  return headsByColon(plain)
    ? 'colon'
    : headsByHash(filled)
      ? 'hash'
      : headsByDegree(plain)
        ? 'degree'
        : undefined;
}
