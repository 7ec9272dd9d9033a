// Where the ids of a table would lie if each of its lines were a list.
import type { ImportOptions } from '../../../../common/import/options.ts';
import { looksNumeric } from '../../values/numbers.ts';
import { isKnownName } from '../column-names.ts';
import { shapeOf } from '../first-row.ts';
import { filledWidth, type TextRow } from '../table.ts';
import { share } from './support.ts';

export interface ListFrame {
  header?: TextRow;
  /** Whether the header only numbers the places in a list. */
  isSeries: boolean;
  firstLine: number;
  /** The sample's lines, without any cell of `extra`. */
  lists: string[][];
  /** A cell that is no id: the length of the list, or the relation of Cytoscape's SIF. */
  extra?: { column: 0 | 1; holds: 'count' | 'relation' };
  /** What divides the members where they all stand in the second cell, as in `1⇥2,3,4` or `ann,"[7, 9]"`. */
  inner?: string;
  /** Whether each member is written with its value, as in `12:4.5`. The values are left out of `lists`. */
  hasValues?: boolean;
}

/** What may stand around a member that shares its cell with others. */
export const MEMBER_WRAPPING = ` '"[]{}`;
const TOP_ROWS = 6;

/** Such as `id,item1,item2,item3`, or the `,0,1,2` that pandas writes. */
function namesASeries({ cells: [corner, ...names] }: TextRow, below: TextRow[]): boolean {
  const numbers = names.map((name) => Number(/\d+/.exec(name)?.[0]));
  if (names.length < 2 || numbers[0]! > 2 || !numbers.every((number, at) => number === numbers[0]! + at))
    return false;
  const shapes = new Set(below.flatMap(({ cells }) => cells.slice(1, 3).map(shapeOf)));
  return corner === '' || (shapes.size > 0 && !shapes.has(shapeOf(names[0]!)));
}

/** Passes over the titles and the header. */
function splitTop(rows: TextRow[], options: ImportOptions): { header?: TextRow; body: TextRow[] } {
  if (options.header) return { header: rows[0], body: rows.slice(1) };
  const below = (at: number): TextRow[] => rows.slice(at + 1, at + 200);
  const isForeign = (row: TextRow, at: number): boolean => {
    const shapes = new Set(below(at).flatMap(({ cells }) => cells.slice(0, 20).map(shapeOf)));
    return row.cells.every((cell) => cell === '' || !shapes.has(shapeOf(cell)));
  };
  const top = rows.slice(0, Math.min(TOP_ROWS, rows.length - 1));
  const isHeader = (row: TextRow, at: number): boolean =>
    namesASeries(row, below(at)) || (row.cells.slice(0, 4).some(isKnownName) && isForeign(row, at));
  const headerAt = options.header === false ? -1 : top.findIndex(isHeader);
  if (headerAt >= 0) return { header: rows[headerAt], body: rows.slice(headerAt + 1) };
  // Words are ids like any other, unless the ids below are all numbered or a blank line sets them apart.
  const isTitle = (row: TextRow, at: number): boolean => {
    const isSetApart =
      rows[at + 1]!.line > row.line + 1 && rows.at(-1)!.line - row.line < 1.5 * rows.length + 2;
    const breaksNumbering =
      below(at).every(({ cells }) => /\d/.test(cells[0]!)) && !/^\S*\d\S*$/.test(row.cells[0]!);
    return (
      (isSetApart || breaksNumbering) &&
      (isForeign(row, at) || (breaksNumbering && !/\d/.test(row.cells[0]!)))
    );
  };
  return { body: rows.slice(options.skipLines === undefined ? top.findLastIndex(isTitle) + 1 : 0) };
}

function membersIn(cell: string, inner: string): string[] {
  const bare = (member: string): string => {
    const characters = [...member];
    const isKept = (character: string): boolean => !MEMBER_WRAPPING.includes(character);
    return characters.slice(characters.findIndex(isKept), characters.findLastIndex(isKept) + 1).join('');
  };
  return cell.split(inner).map(bare).filter(Boolean);
}

/** Names hold spaces and commas too, so the members must be numbers, be in brackets, or recur. */
function innerSeparator(lines: string[][]): string | undefined {
  const cells = lines.flatMap((line) => line.slice(1));
  if (
    cells.length === 0 ||
    lines.some((line) => line.length > 2) ||
    new Set(lines.map(([head]) => head)).size < lines.length
  )
    return undefined;
  const heads = new Set(lines.map(([head]) => head));
  return [',', '|', ';', ' '].find((inner) => {
    if (cells.filter((cell) => cell.includes(inner)).length < cells.length / 3) return false;
    const lists = cells.slice(0, 200).map((cell) => membersIn(cell, inner));
    const members = lists.flat();
    const isUneven = new Set(lists.map((list) => list.length)).size > 1;
    const distinct = new Set(members).size / members.length;
    const recur = '|;'.includes(inner)
      ? distinct < 1
      : inner === ',' && distinct < 0.7 && lists.some((list) => list.length > 2);
    return (
      cells.every((cell) => /^\[.*\]$/.test(cell)) ||
      (members.every((member) => /^\d+$/.test(member)) && lists.some((list) => list.length > 2)) ||
      (isUneven && (recur || share(members, (member) => heads.has(member)) >= 0.5))
    );
  });
}

function findExtra(lines: string[][]): ListFrame['extra'] {
  const counts = (column: number): boolean =>
    lines.every((line) => line[column] === String(line.length - column - 1));
  if (lines.length > 3 && new Set(lines.map((line) => line.length)).size > 2)
    for (const column of [0, 1] as const) if (counts(column)) return { column, holds: 'count' };

  const full = lines.filter((line) => line.length > 1);
  const relations = new Set(full.map((line) => line[1]!));
  if (full.some((line) => line.length === 2) || relations.size > Math.min(20, full.length / 2 + 1))
    return undefined;
  const [heads, members] = [
    new Set(lines.map(([head]) => head)),
    new Set(full.flatMap((line) => line.slice(2))),
  ];
  const isRelation = (cell: string): boolean => !heads.has(cell) && !members.has(cell) && !looksNumeric(cell);
  const joinsVertices = [...members].some((id) => heads.has(id));
  return joinsVertices && [...relations].every(isRelation) ? { column: 1, holds: 'relation' } : undefined;
}

/** `rows` are the filled rows that are not comments. */
export function frameLists(rows: TextRow[], options: ImportOptions): ListFrame {
  const { header, body } = splitTop(rows, options);
  const lines = body.map((row) => row.cells.slice(0, filledWidth(row)));
  const top = {
    header,
    isSeries: !!header && namesASeries(header, body),
    firstLine: body[0]?.line ?? Infinity,
  };
  const inner = options.rowIds === false ? undefined : innerSeparator(lines);
  if (inner)
    return { ...top, inner, lists: lines.map(([head, cell = '']) => [head!, ...membersIn(cell, inner)]) };
  // A place on a chromosome has a colon too, but a larger number.
  const members = lines.flatMap((line) => line.slice(1));
  if (
    members.length > lines.length &&
    members.every((member) => /^[^:]+:-?\d{1,3}(\.\d+)?$/.test(member)) &&
    !lines[0]![0]!.includes(':')
  )
    return { ...top, hasValues: true, lists: lines.map((line) => line.map((cell) => cell.split(':')[0]!)) };
  const found = findExtra(lines);
  // What the user says of the first cell may rule it out.
  const extra = options.rowIds === (found?.column === 0) ? undefined : found;
  return { ...top, extra, lists: extra ? lines.map((line) => line.toSpliced(extra.column, 1)) : lines };
}
