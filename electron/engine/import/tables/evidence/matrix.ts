// Whether a table is a matrix, with a row for each user or source and a column for each item or target.
import type { ImportOptions } from '../../../../common/import/options.ts';
import { looksNumeric } from '../../values/numbers.ts';
import { namesBothEnds } from '../column-names.ts';
import { columnOf, type TextRow } from '../table.ts';
import { frameMatrix, hasHole, isText, valueOf, type MatrixFrame } from './matrix-frame.ts';
import { share, type Support } from './support.ts';

export interface MatrixFound extends MatrixFrame {
  support: Support;
  /** Whether its rows and columns, as far as they are seen, have the same names or none. */
  namesAgree: boolean;
  /** Whether a square one would be a graph, and not as many users as items. */
  isLikeGraph: boolean;
  /** Whether its cells hold numbers, and not only marks such as True or x. */
  hasValues: boolean;
  /** Whether absent pairs are left empty, so that a 0 is a value. */
  leavesBlanks: boolean;
}

/** What the top left corner of the cells shows. */
interface CellProfile {
  /** Whether they are values, but for a slip. */
  areValues: boolean;
  /** Shares of the cells. */
  blanks: number;
  zeros: number;
  areBits: boolean;
  /** Whether all the columns are on one scale. */
  areAlike: boolean;
  /** Whether no column is filled in every row. */
  isSparseThroughout: boolean;
  isSymmetric: boolean;
  hasEmptyDiagonal: boolean;
}

const CORNER = 150;
/** A table of rows seldom has this many columns, all of numbers. */
const WIDE = 8;

function profileCells({ body, columns }: MatrixFrame): CellProfile {
  const seen = [...columns.slice(0, CORNER).keys()];
  const grid = body
    .slice(0, CORNER)
    .map(({ cells }) => seen.map((at) => valueOf(cells[columns[at]!.position])));
  const values = grid.flat();
  const square = grid
    .slice(0, seen.length)
    .map((row) => row.slice(0, grid.length).map((value) => value || 0));
  const largest = seen.map((at) => Math.max(10, ...grid.map((row) => Math.abs(row[at] || 0))));
  return {
    areValues:
      values.filter((value) => value === undefined).length <=
      Math.max(values.length / 50, Number(values.length >= 16)),
    blanks: share(values, Number.isNaN),
    zeros: share(values, (value) => value === 0),
    areBits: values.every((value) => !value || value === 1),
    areAlike: Math.max(...largest) <= (body.length < 10 ? 1 : 3) * Math.min(...largest),
    isSparseThroughout: seen.every((at) => grid.some((row) => !row[at])),
    isSymmetric: square.every((row, a) => row.every((value, b) => value === square[b]![a])),
    hasEmptyDiagonal: square.every((row, at) => row[at] === 0),
  };
}

/** Read as rows, the first two columns would be ids, which are not often absent, fractions or the same pair. */
function failsAsRows({ body }: MatrixFrame): boolean {
  const seconds = columnOf(body, 1).map(valueOf);
  const pairs = new Set(body.map(({ cells }) => `${cells[0]} ${cells[1]}`));
  return (
    share(seconds, (value) => !value || value % 1 !== 0) >= 0.25 ||
    (body.length >= 10 && pairs.size < body.length / 2)
  );
}

function couldBeMatrix(
  { header, body, rowIds, idColumn, width, columns }: MatrixFrame,
  { areValues, areBits }: CellProfile,
): boolean {
  const isEven = body.every(({ cells }) => cells.length >= width);
  return (
    body.length > 1 &&
    columns.length > 1 &&
    areValues &&
    // A workbook's rows end at their last value.
    (isEven || (header !== undefined && body.some(hasHole))) &&
    !(header && namesBothEnds(header.cells, 4) && !(rowIds && areBits && columns.length > 2)) &&
    !(rowIds && new Set(columnOf(body, idColumn)).size < 0.9 * body.length)
  );
}

function supportOf(frame: MatrixFrame, cells: CellProfile, isSquare: boolean): Support {
  const { header, body, rowIds, columns } = frame;
  const { areBits, areAlike, blanks } = cells;
  const [isNamed, isWide, isSparse] = [
    header && rowIds,
    columns.length >= WIDE,
    blanks + cells.zeros >= 0.25,
  ];
  // With a second column of words, it is rows unless its cells are a matrix's beyond doubt.
  if (frame.width > columns.length + 1 || frame.idColumn > 0)
    return (areBits && columns.length > 3) || (areAlike && blanks >= 0.25 && body.some(hasHole))
      ? 'maybe'
      : 'no';
  if (columns.length === 2) return isNamed && (areBits || body.some(hasHole)) ? 'maybe' : 'no';
  if (isSquare && (areBits || (cells.isSymmetric && cells.hasEmptyDiagonal))) return 'yes';
  if (isSquare && isNamed && (columns.length > 4 || isText(columns[0]?.name))) return 'yes';
  // Three bare columns are a pair and its value.
  if (!header && !rowIds && columns.length === 3) return 'no';
  if (areBits) return 'yes';
  if (failsAsRows(frame)) {
    if (isWide ? isSparse || areAlike : blanks >= 0.25) return 'yes';
    if (isNamed && isSparse) return areAlike || cells.isSparseThroughout ? 'yes' : 'maybe';
    if (areAlike && (isSparse || body.length >= 10)) return 'maybe';
  }
  if (isNamed && (body.some(hasHole) ? blanks >= 0.25 : isWide && isSparse)) return 'yes';
  const isBareBlock = !header && !rowIds && body.length > 3 && body.length < 10;
  return (areAlike && (isWide || isNamed || isBareBlock)) || (isWide && isNamed) ? 'maybe' : 'no';
}

/** `rows` are the filled rows that are not comments, and `isWhole` if the file has no more. */
export function weighMatrix(rows: TextRow[], isWhole: boolean, options: ImportOptions): MatrixFound {
  const frame = frameMatrix(rows, options);
  const { header, body, rowIds, columns } = frame;
  const cells = profileCells(frame);
  const names = new Set(columns.map(({ name }) => name));
  const namesAgree = !header || !rowIds || columnOf(body, frame.idColumn).every((label) => names.has(label));
  const isSquare = namesAgree && (isWhole ? body.length === columns.length : body.length < columns.length);
  return {
    ...frame,
    support: couldBeMatrix(frame, cells) ? supportOf(frame, cells, isSquare) : 'no',
    namesAgree,
    isLikeGraph:
      cells.areBits || cells.isSymmetric || cells.hasEmptyDiagonal || (rowIds && isText(columns[0]?.name)),
    hasValues: body.some((row) => columns.some(({ position }) => looksNumeric(row.cells[position] ?? ''))),
    leavesBlanks: 10 * cells.blanks > cells.zeros && !(cells.areBits && cells.zeros > 0),
  };
}
