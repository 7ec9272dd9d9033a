// Whether each line of a table is a list of ids: a vertex and its neighbours, a user and the items, or a basket.
import type { ImportOptions } from '../../../../common/import/options.ts';
import { looksNumeric } from '../../values/numbers.ts';
import { looksLikeDate } from '../../values/times.ts';
import { isKnownName, namesBothEnds } from '../column-names.ts';
import { shapeOf } from '../first-row.ts';
import { filledWidth, mostly, usualWidth, type TextRow } from '../table.ts';
import { isEpoch, isFraction } from './profile.ts';

/** `maybe` is a reading that fits no better than rows do. */
export type Support = 'yes' | 'maybe' | 'no';

export interface ListsFound {
  support: Support;
  header?: TextRow;
  firstLine: number;
  /** Whether a line begins with the id that the list is of. Absent where the ids do not tell. */
  rowIds?: boolean;
  /** As in Cytoscape's SIF, where the second cell names the relation. */
  hasRelation: boolean;
}

const TOP_ROWS = 6;

function share<T>(all: T[], test: (one: T) => boolean): number {
  return all.filter(test).length / (all.length || 1);
}

/** Such as `id,item1,item2,item3`, or the `0,1,2,3` that pandas writes. */
function namesASeries({ cells }: TextRow, below: string[][]): boolean {
  const names = cells.slice(1);
  const numbers = names.map((name) => Number(/\d+/.exec(name)?.[0]));
  const isSeries =
    names.length > 1 && numbers[0]! <= 2 && numbers.every((number, at) => number === numbers[0]! + at);
  const shapes = new Set(below.flatMap((list) => list.slice(1, 3).map(shapeOf)));
  return isSeries && names.every((name) => !shapes.has(shapeOf(name)));
}

/** Passes over the titles and the header. */
function splitTop(rows: TextRow[], options: ImportOptions): { header?: TextRow; body: TextRow[] } {
  if (options.header) return { header: rows[0], body: rows.slice(1) };
  const cellsBelow = (at: number): string[][] => rows.slice(at + 1, at + 200).map(({ cells }) => cells);
  const isForeign = (row: TextRow, at: number): boolean => {
    const shapes = new Set(cellsBelow(at).flat().map(shapeOf));
    return row.cells.every((cell) => cell === '' || !shapes.has(shapeOf(cell)));
  };
  const top = rows.slice(0, Math.min(TOP_ROWS, rows.length - 1));
  const isHeader = (row: TextRow, at: number): boolean =>
    namesASeries(row, cellsBelow(at)) || (row.cells.some(isKnownName) && isForeign(row, at));
  const headerAt = options.header === false ? -1 : top.findIndex(isHeader);
  if (headerAt >= 0) return { header: rows[headerAt], body: rows.slice(headerAt + 1) };
  // Words are ids like any other, unless the ids below are all numbered or a blank line sets them apart.
  const isTitle = (row: TextRow, at: number): boolean =>
    isForeign(row, at) &&
    (rows[at + 1]!.line > row.line + 1 ||
      (cellsBelow(at).every((cells) => /\d/.test(cells[0]!)) && !/\d/.test(row.cells[0]!)));
  return { body: rows.slice(options.skipLines === undefined ? top.findLastIndex(isTitle) + 1 : 0) };
}

/** Whether the cells after the first are all of one sort, as ids are, and not an id and then measures. */
function areAllIds(members: string[][]): boolean {
  const [firsts, later] = [
    members.flatMap((list) => list.slice(0, 1)),
    members.flatMap((list) => list.slice(1, 9)),
  ];
  const isMeasure = (cell: string): boolean =>
    (isFraction(cell) && !isFraction(firsts[0]!)) ||
    looksLikeDate(cell) ||
    /^\{['}]/.test(cell) ||
    (isEpoch(Number(cell)) && !mostly(firsts, (id) => id.length > 8, 0.1));
  const numbers = (cells: string[]): number => share(cells.slice(0, 400), looksNumeric);
  const hasHoles = share(members, (list) => list.includes('')) > 0.2;
  return (
    !hasHoles &&
    !mostly(later, isMeasure, 0.05) &&
    (later.length === 0 || Math.abs(numbers(firsts) - numbers(later)) < 0.5)
  );
}

/** The share of the ids in the columns from `first` on that also stand in another column. */
function mixing(lists: string[][], first: number): number {
  const columns = new Map<string, number>();
  for (const list of lists)
    list.forEach((id, column) => columns.set(id, (columns.get(id) ?? column) === column ? column : -1));
  return share(
    lists.flatMap((list) => list.slice(first)),
    (id) => columns.get(id) === -1,
  );
}

function hasRelationColumn(lists: string[][]): boolean {
  const full = lists.filter((list) => list.length > 1);
  const relations = new Set(full.map((list) => list[1]!));
  const ids = new Set(lists.flatMap((list) => list.toSpliced(1, 1)));
  const heads = new Set(lists.map(([head]) => head));
  return (
    full.every((list) => list.length > 2) &&
    relations.size <= Math.min(20, full.length / 2 + 1) &&
    [...relations].every((relation) => !ids.has(relation) && !looksNumeric(relation)) &&
    full.some((list) => list.slice(2).some((id) => heads.has(id)))
  );
}

function supportOf(lists: string[][], isUnique: boolean, areWords: boolean): Support {
  const widths = new Set(lists.map((list) => list.length));
  const widest = Math.max(...widths);
  const usual =
    usualWidth(
      lists.map((cells) => ({ cells, line: 0 })),
      filledWidth,
    ).rows / lists.length;
  const heads = new Set(lists.map(([head]) => head));
  if (isUnique && widest > 1 && widths.has(1) && lists.every((list) => list.every((id) => heads.has(id))))
    return 'yes';
  if (widest < 3) return 'no';
  const [all, later] = [mixing(lists, 1), mixing(lists, 2)];

  if (widths.size === 1) {
    // Ratings and weights also stand among the ids by chance, but they have few values.
    const distinct = (column: number): number => new Set(lists.map((list) => list[column])).size;
    const isAlike = 2 * distinct(widest - 1) > distinct(1) && 2 * distinct(2) > distinct(1);
    const isSets = lists.every(
      (list) => new Set(list.slice(1)).size === widest - 1 && (widest > 3 || !list.includes(list[0]!, 1)),
    );
    const isPooled =
      widest > 3
        ? Math.min(all, later) >= 0.4
        : later >= 0.75 && share(lists, (list) => heads.has(list[2])) >= 0.5;
    return (isUnique || areWords) && isAlike && isSets && isPooled ? 'maybe' : 'no';
  }
  const isRagged = widths.size > 2 && widest > 3 && usual < 0.8;
  if (isUnique) {
    if (isRagged || (all >= 0.3 && later >= 0.3 && (widest > 3 || areWords))) return 'yes';
    return (widest > 3 && usual < 0.8) || later >= 0.75 ? 'maybe' : 'no';
  }
  if (isRagged && later >= 0.3) return areWords || widest > 4 ? 'yes' : 'maybe';
  return areWords && later >= 0.75 && usual < 0.95 ? 'maybe' : 'no';
}

/** `rows` are the filled rows that are not comments. */
export function weighLists(rows: TextRow[], options: ImportOptions): ListsFound {
  const { header, body } = splitTop(rows, options);
  const lists = body.map((row) => row.cells.slice(0, filledWidth(row)));
  const heads = new Set(lists.map(([head]) => head));
  const members = lists.map((list) => list.slice(1));
  const areWords = !mostly(members.flat(), looksNumeric);
  const isUnique = heads.size >= 0.98 * lists.length;
  const hasRelation = options.rowIds !== false && lists.length > 1 && hasRelationColumn(lists);

  // The first item of a basket also turns up later in others, and so does a vertex.
  const ids = new Set(members.flat());
  const areItems = share([...heads], (head) => ids.has(head!)) >= 0.5;
  const rowIds =
    options.rowIds ??
    (hasRelation ||
    !areItems ||
    options.kind === 'graph' ||
    (isUnique && !(areWords && options.kind === 'ratings'))
      ? true
      : areWords && !isUnique
        ? false
        : undefined);

  const hasColumns =
    header &&
    !namesASeries(header, lists) &&
    (namesBothEnds(header.cells) || lists.every((list) => list.length <= header.cells.length));
  const support =
    lists.length < 2 || hasColumns || !areAllIds(members.map((list) => (hasRelation ? list.slice(1) : list)))
      ? 'no'
      : hasRelation
        ? lists.some((list) => list.length !== 3) &&
          mixing(lists, 3) + Number(lists.every((list) => list.length < 4)) > 0
          ? 'yes'
          : 'no'
        : supportOf(lists, isUnique, areWords);
  return { support, header, firstLine: body[0]?.line ?? Infinity, rowIds, hasRelation };
}
