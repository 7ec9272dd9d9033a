import type { DatasetKind } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import { AmbiguousInput, type ImportOptions, type ImportQuestion } from '../../../common/import/options.ts';
import { endpointOptions, roleNames } from '../../../common/import/preview.ts';
import { quoted, type ReportBuilder } from '../report-builder.ts';
import { looksMissing, looksNumeric, roughNumber, withoutBraces } from '../values/numbers.ts';
import { looksLikeDate } from '../values/times.ts';
import { Columns } from './columns.ts';
import type { Layout } from './layout.ts';
import { columnOf, countsRows, mostly, type Table } from './table.ts';

const LONG_TEXT = 100;

/** Columns count from 0. */
export interface Roles {
  kind: DatasetKind;
  from: number;
  to: number;
  value?: number;
  time?: number;
  attributes: number[];
  /** A doubt that has to be settled before these roles can be used. */
  question?: ImportQuestion;
}

function isEpoch(cell: string): boolean {
  const number = roughNumber(cell);
  return (number > 3e8 && number < 4e9) || (number > 3e11 && number < 4e12);
}

function isFraction(cell: string): boolean {
  return /^-?\d{1,3}[.,]\d{1,2}$/.test(cell) && !Number.isInteger(roughNumber(cell));
}

function guessKind(columns: Columns, table: Table, options: ImportOptions): DatasetKind {
  if (options.kind) return options.kind;
  if (options.user ?? options.item) return 'ratings';
  if (options.source ?? options.target ?? options.nodes) return 'graph';
  const has = (meaning: 'user' | 'item' | 'source' | 'target'): boolean =>
    columns.named(meaning) !== undefined;
  if (has('user') && has('item')) return 'ratings';
  if (has('target')) return 'graph';
  if (has('user') || has('item')) return 'ratings';
  const remarks = table.sample.filter((row) => row.marked).map(({ cells }) => cells.join(' '));
  if (has('source') || remarks.some((text) => /\b(graph|nodes|edges|a?sym)\b/i.test(text))) return 'graph';
  const third = columns.free[2];
  return third !== undefined && mostly(columns.cells(third), looksNumeric) ? 'ratings' : 'graph';
}

/** The ends of the edges, where a table with no header has something else among its first two columns. */
function endsApart(columns: Columns): [number, number] | undefined {
  const [a, b, c] = columns.free;
  if (columns.hasNames || a === undefined || b === undefined || c === undefined) return undefined;
  if (columns.cells(b).every((cell) => /^(<?[-=]+>?|[→↔])$/.test(cell))) return [a, c];
  const share = (one: number, other: number): boolean => {
    const ids = new Set(columns.cells(one));
    return columns.cells(other).some((cell) => cell !== '' && ids.has(cell));
  };
  if (share(a, b) || mostly(columns.cells(c), looksNumeric)) return undefined;
  if (countsRows(columns.cells(a))) return share(b, c) ? [b, c] : undefined;
  return share(a, c) ? [a, c] : undefined;
}

/** Whether the rows are named as the columns are, in the header or in a title just above them. */
function isLabelledMatrix(table: Table, { rows, firstLine }: Layout): boolean {
  const names = table.sample.findLast(({ line }) => line < firstLine)?.cells.slice(1) ?? [];
  const labels = columnOf(rows, 0);
  // pandas gives a list of three rows and three columns the same numbers on both.
  const least = labels[0] === '0' ? 5 : 3;
  return (
    labels.length >= least &&
    labels.every((label, at) => label === names[at]) &&
    rows[0]!.cells.slice(1).every((cell) => looksNumeric(cell) || looksMissing(cell))
  );
}

class Guesser {
  question: ImportQuestion | undefined;
  readonly #columns: Columns;
  readonly #kind: DatasetKind;

  constructor(columns: Columns, kind: DatasetKind) {
    this.#columns = columns;
    this.#kind = kind;
  }

  /** The next free column, with a question if its cells are unlike ids. `isSought` if the other end had a name. */
  endpoint(side: 0 | 1, isSought: boolean, report: ReportBuilder): number {
    const columns = this.#columns;
    const option = endpointOptions[this.#kind][side];
    const { free } = columns;
    const isRowId = (column: number): boolean =>
      columns.isNamed(column, 'key') && columns.isUnique(column) && free.length > 2 - side;
    const column = free.find((candidate) => !isRowId(candidate));
    if (column === undefined) {
      const needs =
        this.#kind === 'ratings' ? 'Ratings need a user and an item' : 'An edge needs a source and a target';
      throw new InputError(
        `${columns.file} has no column for the ${option}. ${needs}; if the columns were not told apart, give the separator, or split them in the workbook.`,
      );
    }
    const cells = columns.cells(column);
    // Where a table with no header has a column too many, the first may be no id.
    const [third = [], fourth = []] = free.slice(2, 4).map((other) => columns.cells(other));
    const mayBeExtra = !columns.hasNames && side === 0 && free.length > 3;
    const isShifted =
      mayBeExtra &&
      !mostly(third, (cell) => looksNumeric(cell) || looksLikeDate(cell)) &&
      mostly(fourth, looksNumeric);
    const endsInTimes = mostly(fourth, (cell) => isEpoch(cell) || looksLikeDate(cell));
    const rowsToTell = isShifted
      ? 2
      : cells[0] !== '0'
        ? Infinity
        : endsInTimes || this.#kind === 'graph'
          ? 20
          : 3;
    const holdsTimes =
      mostly(cells, isEpoch, 1) &&
      (isShifted ||
        (side === 0 &&
          free.length > 2 &&
          mostly(columns.cells(free[1]!), (cell) => /^\d[.,]\d$/.test(cell), 1)));
    const doubt = mostly(cells, looksLikeDate)
      ? 'holds dates'
      : mostly(cells, isFraction, 0.1)
        ? 'holds fractions'
        : mayBeExtra && cells.length >= rowsToTell && countsRows(cells)
          ? 'counts the rows'
          : holdsTimes
            ? 'looks like times'
            : undefined;
    if (doubt && free.length > 2 - side)
      this.#ask(
        option,
        `${columns.describe(column)} ${doubt}, so it may not be the ${option}. Which column is?`,
        free,
      );
    const isNamedOtherwise =
      columns.title(column).length > 1 &&
      (columns.isNamed(column, 'value') || columns.isNamed(column, 'time'));
    if (isSought && (free.length > 1 || isNamedOtherwise))
      report.warn(`${columns.describe(column)} was taken as the ${option} for its position alone.`);
    return columns.take(column);
  }

  time(): number | undefined {
    const columns = this.#columns;
    const holdsTimes = (column: number): boolean =>
      mostly(
        columns.cells(column),
        (cell) =>
          looksLikeDate(cell) || (isEpoch(cell) && (!columns.hasNames || /^t$/i.test(columns.title(column)))),
        0.9,
      );
    return columns.take(columns.free.find(holdsTimes));
  }

  value(report: ReportBuilder, separator: string | undefined): number | undefined {
    const columns = this.#columns;
    const numeric = columns.free.filter(
      (column) =>
        mostly(columns.cells(column).map(withoutBraces), looksNumeric) ||
        columns.cells(column).every(looksMissing),
    );
    if (!columns.hasNames) {
      const column = numeric.find((candidate) => candidate === columns.free[0] || this.#kind === 'ratings');
      const next =
        column === undefined || !columns.free.includes(column + 1) ? [] : columns.cells(column + 1);
      if (
        separator === ',' &&
        next.includes('5') &&
        new Set(next).size > 1 &&
        next.every((cell) => /^[05]?$/.test(cell))
      )
        this.#ask(
          'value',
          `${columns.describe(column! + 1)} holds only 0 and 5, as if a decimal comma had split ${columns.describe(column!)}. If so, put such numbers in quotes. If not, which column is the ${roleNames[this.#kind].value}?`,
          numeric,
        );
      return columns.take(column);
    }
    const candidates = numeric.filter(
      (column) =>
        !columns.isNamed(column, 'key') &&
        !/id$/i.test(columns.title(column)) &&
        !columns.cells(column).every(looksMissing),
    );
    if (this.#kind === 'graph' || candidates.length === 0) return undefined;
    if (candidates.length > 1)
      this.#ask(
        'value',
        'several columns hold numbers, and their names do not tell. Which is the rating?',
        candidates,
      );
    else
      report.warn(
        `${columns.describe(candidates[0]!)} was taken as the rating, being the only other column of numbers.`,
      );
    return columns.take(candidates[0]);
  }

  #ask(option: ImportQuestion['option'], why: string, candidates: number[]): void {
    const columns = this.#columns;
    const choices = candidates.slice(0, 20).map((column) => ({
      label: `${columns.title(column)}, such as ${quoted(columns.cells(column)[0]!)}`,
      value: column + 1,
    }));
    const none = option === 'value' ? [{ label: 'None of them', value: null }] : [];
    this.question ??= { message: `${columns.file}: ${why}`, option, choices: [...choices, ...none] };
  }
}

/** What the user gave comes first, then what the header says, then position and content. */
export function guessRoles(
  table: Table,
  layout: Layout,
  options: ImportOptions,
  report: ReportBuilder,
): Roles {
  const columns = new Columns(report.file, layout);
  const kind = guessKind(columns, table, options);
  const isRatings = kind === 'ratings';
  let from = columns.given(isRatings ? (options.user ?? options.source) : (options.source ?? options.user));
  let to = columns.given(isRatings ? (options.item ?? options.target) : (options.target ?? options.item));
  let value = columns.given(options.value);
  let time = columns.given(options.time);
  const kept = options.attributes?.map((column) => columns.given(column)!);

  if (from === undefined && to === undefined) {
    if (isLabelledMatrix(table, layout))
      throw new InputError(
        `${report.file} is a matrix, with the same names on its rows and its columns. Save it as a list with one pair of ids in each row, or as Matrix Market.`,
      );
    const ends = isRatings ? undefined : endsApart(columns);
    [from, to] = ends?.map((column) => columns.take(column)) ?? [];
    // Row numbers and arrows are neither a weight nor an attribute.
    const passed = ends && columns.free[0]!;
    if (passed !== undefined && !columns.cells(passed).some((cell) => /\p{L}/u.test(cell)))
      columns.take(passed);
    if (ends)
      report.warn(
        `${ends.map((column) => columns.describe(column)).join(' and ')} were taken as the ends of the edges, by their contents.`,
      );
  }
  // A letter says little unless the other end has a name too: `v` is the target of `u,v`, but not of `v,w`.
  const isWord = (column: number | undefined): boolean =>
    column !== undefined && columns.title(column).length > 1;
  from ??= columns.take(isRatings ? columns.named('user', 'source') : columns.named('source', 'user'));
  const namedTo = isRatings ? columns.named('item', 'target') : columns.named('target', 'item');
  if (isRatings || from !== undefined || isWord(namedTo)) to ??= columns.take(namedTo);
  const unnamedEnds = [from, to].filter((column) => column === undefined).length;
  const namedValue = columns.free.length > unnamedEnds ? columns.named('value') : undefined;
  // "note" and "value" may as well name a column of words.
  const holdsWords = (column: number): boolean =>
    !/^rating/i.test(columns.title(column)) && mostly(columns.cells(column), (cell) => !/\d/.test(cell), 0.9);
  if (options.value === undefined && namedValue !== undefined && !holdsWords(namedValue))
    value = columns.take(namedValue);
  if (options.time === undefined) time = columns.take(columns.named('time'));

  const guesser = new Guesser(columns, kind);
  from ??= guesser.endpoint(0, columns.hasNames && unnamedEnds === 1, report);
  to ??= guesser.endpoint(1, columns.hasNames && unnamedEnds === 1, report);
  if (options.time === undefined) time ??= guesser.time();
  if (options.value === undefined) value ??= guesser.value(report, table.separator);

  const isShort = (column: number): boolean =>
    columns.cells(column).join('').length <= LONG_TEXT * layout.rows.length;
  const attributes = kept ?? columns.free.filter(isShort);
  const taken = { from, to, value, time };
  const roles = (['from', 'to', 'value', 'time'] as const).flatMap((role) =>
    taken[role] === undefined ? [] : `${columns.describe(taken[role])} is the ${roleNames[kind][role]}`,
  );
  report.note(`${roles.join(', ')}.`);
  const left = columns.free.filter((column) => !attributes.includes(column));
  if (left.length > 0) report.note(`${left.map((column) => columns.describe(column)).join(', ')} not kept.`);
  if (isRatings && value === undefined && options.value !== null)
    report.warn('no column holds ratings, so each row counts as one interaction.');
  return { kind, ...taken, attributes, question: guesser.question };
}

export function requireSettled({ question }: Roles): void {
  if (question) throw new AmbiguousInput(question);
}
