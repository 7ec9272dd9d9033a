import type { DatasetKind } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import { AmbiguousInput, type ImportOptions, type ImportQuestion } from '../../../common/import-options.ts';
import { endpointOptions, roleNames } from '../../../common/import-preview.ts';
import { quoted, type ReportBuilder } from '../report-builder.ts';
import { looksMissing, looksNumeric, roughNumber, withoutBraces } from '../values/numbers.ts';
import { looksLikeDate } from '../values/times.ts';
import { Columns } from './columns.ts';
import { mostly, type Layout } from './layout.ts';
import type { Table } from './table.ts';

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

class Guesser {
  question: ImportQuestion | undefined;
  readonly #columns: Columns;
  readonly #kind: DatasetKind;

  constructor(columns: Columns, kind: DatasetKind) {
    this.#columns = columns;
    this.#kind = kind;
  }

  /** The next free column, with a question if its cells are unlike ids. */
  endpoint(side: 0 | 1): number {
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
        `${columns.file} has no column for the ${option}. ${needs}; if the columns were not told apart, give the separator.`,
      );
    }
    const cells = columns.cells(column);
    const numbersRows =
      !columns.hasNames &&
      side === 0 &&
      free.length > 3 &&
      cells.length >= 20 &&
      cells.every((cell, at) => cell === String(at));
    const doubt = mostly(cells, looksLikeDate)
      ? 'holds dates'
      : mostly(cells, isFraction, 0.1)
        ? 'holds fractions'
        : numbersRows
          ? 'counts the rows'
          : undefined;
    if (doubt && free.length > 2 - side)
      this.#ask(
        option,
        `${columns.describe(column)} ${doubt}, so it may not be the ${option}. Which column is?`,
        free,
      );
    if (
      side === 0 &&
      free.length > 2 &&
      mostly(cells, isEpoch, 1) &&
      mostly(columns.cells(free[1]!), (cell) => /^\d[.,]\d$/.test(cell), 1)
    )
      this.#ask(
        option,
        `${columns.describe(column)} looks like times, so it may not be the ${option}. Which column is?`,
        free,
      );
    return columns.take(column);
  }

  time(): number | undefined {
    const columns = this.#columns;
    const holdsTimes = (column: number): boolean =>
      mostly(
        columns.cells(column),
        (cell) => looksLikeDate(cell) || (!columns.hasNames && isEpoch(cell)),
        0.9,
      );
    return columns.take(columns.free.find(holdsTimes));
  }

  value(report: ReportBuilder): number | undefined {
    const columns = this.#columns;
    const numeric = columns.free.filter(
      (column) =>
        mostly(columns.cells(column).map(withoutBraces), looksNumeric) ||
        columns.cells(column).every(looksMissing),
    );
    if (!columns.hasNames)
      return columns.take(numeric.find((column) => column === columns.free[0] || this.#kind === 'ratings'));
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

  from ??= columns.take(isRatings ? columns.named('user', 'source') : columns.named('source', 'user'));
  to ??= columns.take(isRatings ? columns.named('item', 'target') : columns.named('target', 'item'));
  const namedValue = columns.named('value');
  // "note" and "value" may as well name a column of words.
  const holdsWords = (column: number): boolean =>
    !/^rating/i.test(columns.title(column)) && mostly(columns.cells(column), (cell) => !/\d/.test(cell), 0.9);
  if (options.value === undefined && namedValue !== undefined && !holdsWords(namedValue))
    value = columns.take(namedValue);
  if (options.time === undefined) time = columns.take(columns.named('time'));

  const guesser = new Guesser(columns, kind);
  from ??= guesser.endpoint(0);
  to ??= guesser.endpoint(1);
  if (options.time === undefined) time ??= guesser.time();
  if (options.value === undefined) value ??= guesser.value(report);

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
