// Whether each line of a table is a list of ids: a vertex and its neighbours, a user and the items, or a basket.
import type { ImportOptions } from '../../../../common/import/options.ts';
import { looksNumeric } from '../../values/numbers.ts';
import { looksLikeDate } from '../../values/times.ts';
import { namesBothEnds } from '../column-names.ts';
import { shapeOf } from '../first-row.ts';
import { mostly, type TextRow } from '../table.ts';
import { frameLists, type ListFrame } from './list-frame.ts';
import { isEpoch, isFraction } from './profile.ts';
import { share, type Support } from './support.ts';

export interface ListsFound extends ListFrame {
  support: Support;
  /** Whether a line begins with the id that the list is of. Absent where the ids do not tell. */
  rowIds?: boolean;
}

/** The first id of a line is its head, and the others are its members. */
interface ListProfile {
  lists: string[][];
  heads: Set<string | undefined>;
  areWords: boolean;
  /** Whether no head begins two lines. */
  isUnique: boolean;
  /** Whether every member has a line of its own. */
  isClosed: boolean;
  /** The share of the heads that are also members. */
  headsInLists: number;
}

function profileLists(lists: string[][]): ListProfile {
  const heads = new Set(lists.map(([head]) => head));
  const members = new Set(lists.flatMap((list) => list.slice(1)));
  return {
    lists,
    heads,
    areWords: !mostly([...members], looksNumeric),
    isUnique: heads.size >= 0.98 * lists.length,
    isClosed: members.size > 0 && [...members].every((id) => heads.has(id)),
    headsInLists: share([...heads], (head) => members.has(head!)),
  };
}

/** Whether the members are all of one sort, as ids are, and not an id and then measures. */
function areAllIds(lists: string[][]): boolean {
  const [firsts, later] = [
    lists.flatMap((list) => list.slice(1, 2)),
    lists.flatMap((list) => list.slice(2, 10)),
  ];
  const areLong = mostly(firsts, (id) => id.length > 8, 0.1);
  const isMeasure = (cell: string): boolean =>
    isFraction(cell) || looksLikeDate(cell) || /^\{['}]/.test(cell) || (isEpoch(Number(cell)) && !areLong);
  const numbers = (cells: string[]): number => share(cells.slice(0, 400), looksNumeric);
  return (
    !mostly(later, isMeasure, 0.05) &&
    (later.length === 0 || Math.abs(numbers(firsts) - numbers(later)) < 0.5)
  );
}

/** The share of the ids, in the columns from `first` on, that also stand in another column. */
function mixing(lists: string[][], first: number): number {
  const columns = new Map<string, number>();
  for (const list of lists)
    list.forEach((id, column) => columns.set(id, (columns.get(id) ?? column) === column ? column : -1));
  return share(
    lists.flatMap((list) => list.slice(first)),
    (id) => columns.get(id) === -1,
  );
}

/** Lines of one width are rows, unless every column draws on the same ids. */
function supportWhenEven(
  { lists, heads, isUnique, areWords, headsInLists }: ListProfile,
  width: number,
): Support {
  // Ratings and weights also stand among the ids by chance, but they have few values.
  const distinct = (column: number): number => new Set(lists.map((list) => list[column])).size;
  const isAlike = 2 * Math.min(distinct(2), distinct(width - 1)) > distinct(1);
  const areSets = lists.every(
    (list) => new Set(list.slice(width > 3 ? 1 : 0)).size === (width > 3 ? width - 1 : 3),
  );
  const isPooled =
    width > 3
      ? Math.min(mixing(lists, 1), mixing(lists, 2)) >= 0.4 ||
        width >= 8 ||
        (headsInLists === 0 && mixing(lists, width - 1) >= 0.2)
      : mixing(lists, 2) >= 0.75 && share(lists, (list) => heads.has(list[2])) >= 0.5;
  return (isUnique || areWords) && isAlike && areSets && isPooled ? 'maybe' : 'no';
}

/** Lines of many widths are lists. A few odd lines, or a last cell that is sometimes left out, are faults of rows. */
function supportOf(profile: ListProfile): Support {
  const { lists, isUnique, isClosed, areWords } = profile;
  const widths = new Map<number, number>();
  for (const { length } of lists) widths.set(length, (widths.get(length) ?? 0) + 1);
  const widest = Math.max(...widths.keys());
  if (isUnique && isClosed && widths.has(1)) return 'yes';
  if (widest < 3) return 'no';
  if (widths.size === 1) return supportWhenEven(profile, widest);

  const usual = Math.max(...widths.values()) / lists.length;
  const [all, later] = [mixing(lists, 1), mixing(lists, 2)];
  const isUneven = widest > 3 && usual < 0.8;
  const isRagged = isUneven && widths.size > 2;
  if (isUnique) {
    if (isRagged || (Math.min(all, later) >= 0.3 && (widest > 3 || areWords))) return 'yes';
    return isUneven || later >= (profile.headsInLists === 0 ? 0.3 : 0.75) ? 'maybe' : 'no';
  }
  if (isRagged && later >= 0.3) return areWords || widest > 4 ? 'yes' : 'maybe';
  return (isRagged && widest > 5) || (areWords && later >= 0.75 && usual < 0.95) ? 'maybe' : 'no';
}

/** The first item of a basket turns up inside other baskets, and begins several. A vertex begins only one line. */
function beginWithIds(
  { lists, areWords, isUnique, isClosed, headsInLists }: ListProfile,
  kind: ImportOptions['kind'],
): boolean | undefined {
  if (headsInLists < (areWords ? 0.2 : 0.5)) return true;
  if (isUnique)
    return !areWords || kind === 'graph' || lists.length >= 50 || (isClosed && !kind) ? true : undefined;
  return areWords && kind !== 'graph' ? false : undefined;
}

/** `rows` are the filled rows that are not comments. */
export function weighLists(rows: TextRow[], options: ImportOptions): ListsFound {
  const frame = frameLists(rows, options);
  const { header, isSeries, extra, inner } = frame;
  const lists = frame.lists.map((list) => list.filter((id, at) => at === 0 || id !== ''));
  const profile = profileLists(lists);
  const namesHeads = header && shapeOf(header.cells[0]!) !== shapeOf(header.cells[1] ?? '');
  const rowIds = extra
    ? extra.column === 1
    : (options.rowIds ?? (inner || namesHeads ? true : beginWithIds(profile, options.kind)));
  const found = (support: Support): ListsFound => ({ ...frame, rowIds, support });
  if (inner) return found('yes');

  const namesColumns =
    header &&
    !isSeries &&
    (namesBothEnds(header.cells) ||
      lists.every((list) => list.length + Number(!!extra) <= header.cells.length));
  if (lists.length < 2 || namesColumns || !areAllIds(lists)) return found('no');
  // Gaps are those of a matrix, or of rows with missing cells.
  if (share(frame.lists, (list) => list.includes('')) > 0.05)
    return found(
      !header && profile.areWords && profile.isUnique && supportOf(profile) === 'yes' ? 'maybe' : 'no',
    );
  if (extra?.holds === 'count' || frame.hasValues) return found('yes');
  if (!extra) return found(supportOf(profile));
  // With one target on each line, SIF is a table of rows.
  const hasMore = lists.some((list) => list.length > 2)
    ? mixing(lists, 2) > 0
    : lists.some((list) => list.length === 1);
  return found(hasMore ? 'yes' : 'no');
}
