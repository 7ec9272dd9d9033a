import type { ImportOptions } from '../../../common/import/options.ts';
import { quoted } from '../report-builder.ts';
import { Convention } from './convention.ts';

type Mark = NonNullable<ImportOptions['decimal']>;

/** What the addon needs to read numbers by itself. Each is empty where there is none, or it is not yet known. */
export interface NumberStyle {
  mark: string;
  group: string;
  currency: string;
}

const LONGEST_NUMBER = 400;
const forms: Record<Mark, RegExp> = {
  point: /^[-+]?((\d+|[1-9]\d{0,2}(([, '’_])\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i,
  comma: /^[-+]?((\d+|[1-9]\d{0,2}(([. '’_])\d{3})+)(,\d+)?|,\d+)(e[-+]?\d+)?$/i,
};

const CURRENCY = /(?<=^[-+−(]?)([A-Z]{0,2}\p{Sc}\s*|[A-Z]{3}\s)|(\s?[A-Z]{0,2}\p{Sc}|\s[A-Z]{3})(?=\)?$)/u;
const currencyCodes = new Set(Intl.supportedValuesOf('currency'));

/** The sign or the code that stands before or after a number, with its space. Empty if there is none. */
export function currencyOf(cell: string): string {
  const [found = ''] = CURRENCY.exec(cell.trim()) ?? [];
  return /\p{Sc}/u.test(found) || currencyCodes.has(found.trim()) ? found : '';
}

/** What the text means with each decimal mark: NaN where it is no number. */
function readings(cell: string): Record<Mark, number> {
  if (cell.length > LONGEST_NUMBER) return { point: NaN, comma: NaN };
  const currency = currencyOf(cell);
  // Accounts write −4.5 as (4.5) or 4.5-, and 0 as $-. Python's (1,2) is no number.
  const text = (currency ? cell.replace(currency, '').trim().replace(/^-$/, '0') : cell)
    .normalize('NFKC')
    .trim()
    .replace(/^[−–]/, '-')
    .replace(currency ? /^\((.+)\)$/ : /^\(((?:\d[\d,]*\.)?\d+)\)$/, '-$1')
    .replace(/^(\d[\d.,]*)-$/, '-$1');
  return {
    point: forms.point.test(text) ? Number(text.replace(/[, '’_]/g, '')) : NaN,
    comma: forms.comma.test(text) ? Number(text.replace(/[. '’_]/g, '').replace(',', '.')) : NaN,
  };
}

/** The number in a cell, for guessing what its column is. NaN if there is none. */
export function roughNumber(cell: string): number {
  const { point, comma } = readings(cell);
  return Number.isNaN(point) ? comma : point;
}

export function looksNumeric(cell: string): boolean {
  return !Number.isNaN(roughNumber(cell));
}

/** NetworkX writes an edge's weight as {'weight': 2.5}. */
export function withoutBraces(cell: string): string {
  return /^\{.*?'weight': ([^,}]+)/.exec(cell)?.[1] ?? cell;
}

/** What programs write where a number should be. */
export function looksMissing(cell: string): boolean {
  return /^(|[-?.]|nan|na|n\/a|null|none|nat|\\n|[-+]?inf(inity)?|#[a-z/0]+[!?]?)$/i.test(cell);
}

/** A number in a format that fixes the point as its mark. NaN if there is none. */
export function plainNumber(text: string | undefined): number {
  return text && text.length <= LONGEST_NUMBER && /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text)
    ? Number(text)
    : NaN;
}

/** Reads the numbers of one file, however they are spelled. */
export class NumberReader {
  readonly decimal: Convention<'decimal'>;
  readonly #file: string;
  readonly #pointIsUsual: boolean;

  /** `sample` holds some of the values, and `separator` is the file's, if it has one. */
  constructor(file: string, decimal: Mark | undefined, sample: string[], separator?: string) {
    this.decimal = new Convention('decimal', decimal);
    this.#file = file;
    // Those who write 1.234 for a thousand use semicolons. Another sign is whole numbers that all stay under 1000.
    const wholes = sample.filter((cell) => /^\d+$/.test(cell));
    const mayBeGrouped =
      ![',', 'space', '::'].includes(separator ?? ',') &&
      wholes.every((cell) => cell.length <= 3) &&
      wholes.length > 0;
    this.#pointIsUsual = separator !== ';' && !mayBeGrouped;
  }

  /** The characters that can be taken as the decimal mark and as that between thousands without further thought. */
  get marks(): Omit<NumberStyle, 'currency'> {
    const [mark = '', group = ''] = this.decimal.settled
      ? { point: '.,', comma: ',.' }[this.decimal.settled]
      : '';
    return { mark, group };
  }

  read(cell: string, line: number): number {
    const both = readings(cell);
    const marks = (['point', 'comma'] as const).filter((mark) => !Number.isNaN(both[mark]));
    if (marks.length === 0) return NaN;
    if (both.point === both.comma) return both.point;
    if (marks.length === 1) {
      this.decimal.prove(marks[0]!);
      return both[marks[0]!];
    }
    const seen = cell.includes(',') ? 'comma' : 'point';
    if (seen === 'point' && this.#pointIsUsual) return both[this.decimal.assume(seen)];
    return both[
      this.decimal.assume(seen, () => ({
        message: `${this.#file}: ${quoted(cell)} on line ${line} could be ${both.point} or ${both.comma}, and no other number settles it. Which is the decimal mark?`,
        choices: marks.map((value) => ({ label: `The ${value}: it is ${both[value]}`, value })),
      }))
    ];
  }
}
