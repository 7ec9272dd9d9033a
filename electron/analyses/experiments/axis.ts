// The values that a sweep gives one parameter.
import { z } from 'zod';
import type { Field } from '../../common/parameters/fields.ts';
import { InputError } from '../../common/errors.ts';

export const DEFAULT_STEPS = 5;

export const rangeSchema = z.strictObject({
  from: z.number(),
  to: z.number(),
  scale: z.enum(['linear', 'log']).default('linear'),
  /** How many values a grid takes, both ends included. A random search draws from the whole range. */
  steps: z.number().default(DEFAULT_STEPS),
});
export type Range = z.infer<typeof rangeSchema>;

const named = z.object({ parameter: z.string() });
export const axisSchema = z.union([
  named.extend({ values: z.array(z.unknown()) }),
  named.extend(rangeSchema.shape),
]);
export type Axis = z.infer<typeof axisSchema>;
const MOST_STEPS = 1000;
/** A drawn value is rounded as finely as a grid of this many steps would be. */
const DRAWN_STEPS = 30;

export function isNumeric({ type }: Field): boolean {
  return type === 'integer' || type === 'number';
}

export function problemOfAxis(field: Field, axis: Axis): string | undefined {
  if ('values' in axis) return axis.values.length === 0 ? 'needs at least one value' : undefined;
  const { from, to, scale, steps } = axis;
  if (!isNumeric(field)) return 'is not a number, so it takes a list and not a range';
  if (!Number.isFinite(from) || !Number.isFinite(to)) return 'needs a number at each end of its range';
  if (from >= to) return 'needs a range that goes from a smaller number to a larger one';
  if (scale === 'log' && from <= 0) return 'needs a logarithmic range that starts above 0';
  if (field.type === 'integer' && !(Number.isInteger(from) && Number.isInteger(to)))
    return 'needs a whole number at each end of its range';
  if (!Number.isInteger(steps) || steps < 2 || steps > MOST_STEPS)
    return `needs from 2 to ${MOST_STEPS} steps`;
  return undefined;
}

function along({ from, to, scale }: Range, share: number): number {
  return scale === 'log' ? from ** (1 - share) * to ** share : from * (1 - share) + to * share;
}

/** With no more digits than it takes to tell the value from the next step's: 0.0316, not 0.03162277660168379. */
function tidyValue(range: Range, share: number, steps: number): number {
  const value = along(range, share);
  const gap = Math.abs(along(range, share + 1 / steps) - value);
  const digits = 2 + Math.ceil(Math.log10(Math.abs(value) / gap));
  const rounded = Number(value.toPrecision(Math.min(15, Math.max(3, digits || 0))));
  return Math.min(range.to, Math.max(range.from, rounded));
}

/** Each once, in order. */
export function gridValues(field: Field, axis: Axis): unknown[] {
  if ('values' in axis) return [...new Set(axis.values)];
  const inner = Array.from({ length: axis.steps - 2 }, (_, step) => {
    const share = (step + 1) / (axis.steps - 1);
    return field.type === 'integer' ? Math.round(along(axis, share)) : tidyValue(axis, share, axis.steps);
  });
  return [...new Set([axis.from, ...inner, axis.to])];
}

/** The value for a uniform number in [0, 1). */
export function drawValue(field: Field, axis: Axis, uniform: number): unknown {
  if ('values' in axis) {
    const values = gridValues(field, axis);
    return values[Math.floor(uniform * values.length)];
  }
  if (field.type !== 'integer') return tidyValue(axis, uniform, DRAWN_STEPS);
  const drawn = Math.floor(along({ ...axis, to: axis.to + 1 }, uniform));
  return Math.min(axis.to, Math.max(axis.from, drawn));
}

/** Text that is not a number stays text, so that validation names it. */
export function readNumber(text: string): number | string {
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text.trim()) ? Number(text) : text;
}

function readItem(field: Field, text: string): unknown {
  if (field.type === 'boolean') return ['true', 'false'].includes(text) ? text === 'true' : text;
  if (field.type === 'list') return [field.hasNumbers ? readNumber(text) : text];
  if (field.type === 'choice') return field.options.find((option) => String(option) === text) ?? text;
  return isNumeric(field) ? readNumber(text) : text;
}

/** Values parted by commas, or by semicolons when they hold commas themselves, as patterns do. */
export function readList(field: Field, text: string): unknown[] {
  return text
    .split(text.includes(';') ? ';' : ',')
    .map((item) => item.trim())
    .filter((item) => item !== '')
    .map((item) => readItem(field, item));
}

/** A list, or `FROM..TO[:STEPS][:log]`. */
export function readAxis(field: Field, text: string): Axis {
  const parameter = field.name;
  if (!isNumeric(field) || !text.includes('..')) return { parameter, values: readList(field, text) };
  const [, from, to, steps, scale] =
    /^([^:]+?)\.\.([^:.][^:]*)(?::(\d+))?(?::(log|linear))?$/.exec(text.trim()) ?? [];
  if (from === undefined || to === undefined || text.includes('...'))
    throw new InputError(`"${text}" is not a range. Write FROM..TO[:STEPS][:log], such as 0.01..1:5:log.`);
  return {
    parameter,
    from: Number(from),
    to: Number(to),
    steps: Number(steps ?? DEFAULT_STEPS),
    scale: scale === 'log' ? 'log' : 'linear',
  };
}
