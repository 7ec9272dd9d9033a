// Numbers as people type them. Weft shows "1,234.5", and much of the world writes "3,5", so both are read.

const PLAIN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;

export interface NumberLimits {
  isWhole?: boolean;
  min?: number;
  max?: number;
}

export type TypedNumber =
  /** `spelt` has the digits that were typed, with a decimal point and no grouping. */
  | { value: number; spelt: string; problem?: undefined }
  | { value?: undefined; spelt?: undefined; problem: string };

function describeLimits({ isWhole, min, max }: NumberLimits): string {
  const kind = isWhole ? 'a whole number' : 'a number';
  if (min === undefined) return max === undefined ? kind : `${kind} up to ${max}`;
  return max === undefined ? `${kind}, ${min} or more` : `${kind} from ${min} to ${max}`;
}

/** All of the text is read, or none of it. "1,234" is refused unless only one of its two readings can be meant. */
export function readTypedNumber(typed: string, limits: NumberLimits = {}): TypedNumber {
  const { isWhole, min = -Infinity, max = Infinity } = limits;
  const text = typed.trim().replace('−', '-');
  const spellings = new Set([text.replace(',', '.'), GROUPED.test(text) ? text.replaceAll(',', '') : text]);
  const readings = [...spellings].filter((spelt) => PLAIN.test(spelt) && Number.isFinite(Number(spelt)));
  // No one gives a whole number three decimals.
  if (readings.length > 1 && isWhole) readings.shift();
  const [spelt, other] = readings.filter((one) => {
    const value = Number(one);
    return value >= min && value <= max && (!isWhole || Number.isSafeInteger(value));
  });
  if (spelt === undefined) return { problem: `Type ${describeLimits(limits)}.` };
  if (other !== undefined) return { problem: `Type ${other} or ${spelt}: "${text}" could be either.` };
  return { value: Number(spelt), spelt };
}

/** Any number, with no limits. Where it `isAboutCounts`, "1,234" is a count as Weft shows one. */
export function readTypedFigure(typed: string, isAboutCounts: boolean): TypedNumber {
  return readTypedNumber(isAboutCounts && GROUPED.test(typed.trim()) ? typed.replaceAll(',', '') : typed);
}
