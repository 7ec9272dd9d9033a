// Turns the values of a column into colours and sizes, with the legends that explain them. NaN stands for no value.
import { distinctLabelColours, LABEL_COLOURS } from '../charts/label-colours.ts';
import { GROUP_COLOURS, RAMP, type Swatch } from '../charts/palette.ts';
import { formatQuantity } from '../format.ts';
import { USUAL_SIZE } from './camera.ts';

/** For what belongs to no group. It recedes on either ground. */
export const NO_COLOUR = '#98a1ac';

export interface Colouring {
  /** Places in `swatches`. */
  fills: Uint8Array;
  swatches: Swatch[];
}

type Format = (value: number) => string;
type ColourEach = (values: number[], names: string[]) => string[];

/** Each value with how often it occurs, the commonest first. */
export function tallyValues(values: Float64Array): [value: number, count: number][] {
  const counts = new Map<number, number>();
  for (const value of values) if (!Number.isNaN(value)) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([a, ofA], [b, ofB]) => ofB - ofA || a - b);
}

/** A value that has no place among the swatches gets one more, called `rest`. */
function coloured(
  values: Float64Array,
  placeOf: (value: number) => number,
  given: Swatch[],
  rest: string,
): Colouring {
  const swatches = [...given, { name: rest, colour: NO_COLOUR }].map((swatch) => ({ ...swatch, count: 0 }));
  const fills = new Uint8Array(values.length).map((_, at) => {
    const place = placeOf(values[at]!);
    return place < 0 ? given.length : place;
  });
  for (const fill of fills) swatches[fill]!.count++;
  return { fills, swatches: swatches.filter(({ count }) => count > 0) };
}

/** The `most` commonest values get a colour each. */
export function colourGroups(
  values: Float64Array,
  nameOf: Format,
  most: number,
  colourEach: ColourEach,
): Colouring {
  const groups = tallyValues(values);
  const named = groups
    .slice(0, most)
    .map(([value]) => ({ value, name: nameOf(value) }))
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  const colours = colourEach(
    named.map(({ value }) => value),
    named.map(({ name }) => name),
  );
  const places = new Map(named.map(({ value }, at) => [value, at]));
  const others = groups.length - most;
  return coloured(
    values,
    (value) => places.get(value) ?? -1,
    named.map(({ name }, at) => ({ name, colour: colours[at]! })),
    others > 0 ? `${formatQuantity(others, 'other')}${values.includes(NaN) ? ', or none' : ''}` : 'None',
  );
}

/** In the colours that patterns and matches give the same labels, while those are enough. */
export function colourLabels(values: Float64Array, nameOf: Format): Colouring {
  return colourGroups(values, nameOf, GROUP_COLOURS.length, (_, names) =>
    names.length > LABEL_COLOURS.length ? GROUP_COLOURS : [...distinctLabelColours(names).values()],
  );
}

/** The largest groups of the `whole` graph keep their colours in any part of it, and others take those that are spare. */
export function colourPartition(values: Float64Array, whole: Float64Array): Colouring {
  const groups = tallyValues(whole).filter(([, size]) => size > 1);
  const largest = groups.slice(0, GROUP_COLOURS.length);
  const own = new Map(largest.map(([value], at) => [value, GROUP_COLOURS[at]!]));
  // A vertex on its own is no group, and a speck beside the largest is not worth a colour.
  const real = new Set(groups.map(([value]) => value));
  const present = tallyValues(values).filter(([value]) => real.has(value));
  const most = Math.min(
    GROUP_COLOURS.length,
    present.filter(([, size]) => 100 * size >= present[0]![1]).length,
  );
  return colourGroups(values, String, most, (shown) => {
    const spare = GROUP_COLOURS.filter((colour) => !shown.some((value) => own.get(value) === colour));
    return shown.map((value) => own.get(value) ?? spare.shift()!);
  });
}

/** Ranges with about as many values in each, since most measures of a graph have a long tail. */
export function colourAmounts(values: Float64Array, format: Format): Colouring {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort();
  const distinct = sorted.filter((value, at) => value !== sorted[at - 1]);
  const starts =
    distinct.length <= RAMP.length
      ? [...distinct]
      : [...new Set(RAMP.map((_, at) => sorted[Math.floor((at * sorted.length) / RAMP.length)]!))];
  const ranges = starts.map((start, at) => {
    const end = distinct.findLast((value) => value < (starts[at + 1] ?? Infinity)) ?? start;
    const shade = Math.round((at * (RAMP.length - 1)) / Math.max(1, starts.length - 1));
    return { name: [...new Set([start, end].map(format))].join(' – '), colour: RAMP[shade]! };
  });
  return coloured(values, (value) => starts.findLastIndex((start) => start <= value), ranges, 'None');
}

/** The radius in pixels at which so many discs leave room between them. */
export function plainRadius(count: number): number {
  return Math.max(0.25, Math.min(7, 0.19 * Math.sqrt((USUAL_SIZE.width * USUAL_SIZE.height) / count)));
}

/** A disc's area follows its value, from the least that is shown to the greatest. */
export function radiiOf(values: Float64Array, format: Format): { radii: Float32Array; range?: string } {
  const known = values.filter(Number.isFinite);
  const least = known.reduce((a, b) => Math.min(a, b), Infinity);
  const most = known.reduce((a, b) => Math.max(a, b), -Infinity);
  const plain = plainRadius(values.length);
  const radii = new Float32Array(values.length);
  if (!(least < most)) return { radii: radii.fill(plain) };
  const shares = values.map((value) => (Number.isFinite(value) ? (value - least) / (most - least) : 0));
  const meanShare = shares.reduce((sum, share) => sum + share) / shares.length;
  const [smallest, largest] = [
    Math.max(Math.min(0.5, 0.8 * plain), 0.6 * plain),
    Math.min(15, 5.5 + 2.6 * plain),
  ];
  // Where most values are near the greatest, as the degrees of a mesh are, large discs would cover each other.
  const growth = Math.min(
    largest ** 2 - smallest ** 2,
    (Math.max(0.7, plain) ** 2 - smallest ** 2) / meanShare,
  );
  shares.forEach((share, at) => (radii[at] = Math.sqrt(smallest ** 2 + growth * share)));
  return { radii, range: `${format(least)} – ${format(most)}` };
}
