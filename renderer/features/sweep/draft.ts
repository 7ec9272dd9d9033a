// A sweep as it is being typed. Its numbers are kept as text, so that the plan can say what is wrong with them.
import type { Field } from '../../../electron/common/parameters/fields.ts';
import { DEFAULT_STEPS, isNumeric, type Axis } from '../../../electron/analyses/experiments/axis.ts';
import { readTypedNumber } from '../../../electron/common/typed-number.ts';

export interface AxisDraft {
  parameter: string;
  kind: 'list' | 'linear' | 'log';
  /** A list of numbers. */
  text: string;
  /** A list of anything else. */
  picked: unknown[];
  from: string;
  to: string;
  steps: string;
}

export interface SearchDraft {
  way: 'grid' | 'random';
  trials: string;
  seed: string;
  repeat: 'once' | 'folds' | 'seeds';
  seeds: string;
}

export interface SweepDraft {
  fixed: Record<string, unknown>;
  axes: AxisDraft[];
  search: SearchDraft;
}

/** NaN for what is not a number, empty text included. */
export function typedNumber(text: string): number {
  return readTypedNumber(text).value ?? NaN;
}

/**
 * Numbers parted by commas, spaces or semicolons. A comma between digits is a decimal one in "0,5" and in "1,5; 2",
 * and parts the numbers of "1,10,100" and "0.5,2". A lone "3,5" could be either, and stays text to be refused.
 */
export function typedNumbers(text: string, isWhole: boolean): (number | string)[] {
  const words = text.split(/\s*;\s*|,?\s+|,$/).filter(Boolean);
  const areCommasPoints = !isWhole && !text.includes('.') && words.every((word) => !/,.*,/.test(word));
  if (areCommasPoints && /^[+-]?[1-9]\d*,\d+$/.test(text.trim())) return [text.trim()];
  // In "1,000, 2,000" a comma groups the thousands.
  const isOne = (word: string): boolean => areCommasPoints || /^[1-9]\d{0,2}(,0\d\d)+$/.test(word);
  return words
    .flatMap((word) => (isOne(word) ? word : word.split(',').filter(Boolean)))
    .map((word) => readTypedNumber(word, { isWhole }).value ?? word);
}

/** Values around the present one, for the user to change. */
export function newDraft(field: Field, present: unknown): AxisDraft {
  const known = present ?? field.default ?? field.typical;
  const centre = typeof known === 'number' ? known : undefined;
  const times = (factor: number): number => {
    const value = (centre ?? 0) * factor;
    return field.type === 'integer' ? Math.max(1, Math.round(value)) : Number(value.toPrecision(3));
  };
  const isWide = field.type === 'number' && !!centre && !field.name.endsWith('Fraction');
  const [from, to] = centre ? (isWide ? [times(0.25), times(4)] : [times(0.5), times(2)]) : ['', ''];
  const choices = field.type === 'boolean' ? [true, false] : field.options;
  return {
    parameter: field.name,
    kind: isWide ? 'log' : 'list',
    text: centre ? [...new Set([from, centre, to])].join(', ') : '',
    picked: choices.length > 0 ? [...choices] : [known],
    from: String(from),
    to: String(to),
    steps: String(DEFAULT_STEPS),
  };
}

export function axisOf(
  field: Field,
  { parameter, kind, text, picked, from, to, steps }: AxisDraft,
  isRandom: boolean,
): Axis {
  if (!isNumeric(field)) return { parameter, values: picked.filter((value) => value !== undefined) };
  if (kind === 'list') return { parameter, values: typedNumbers(text, field.type === 'integer') };
  return {
    parameter,
    scale: kind,
    from: typedNumber(from),
    to: typedNumber(to),
    steps: isRandom ? DEFAULT_STEPS : typedNumber(steps),
  };
}
