// Turns the values of a column into colours and sizes, with the legends that explain them.
import { distinctLabelColours } from '../../../electron/common/charts/label-colours.ts';
import {
  GREY,
  MOST_COLOURS,
  RAMP,
  type Palette,
  type Swatch,
} from '../../../electron/common/charts/palette.ts';
import { formatQuantity } from '../../../electron/common/format.ts';
import type { GraphSample } from '../../../electron/common/graphs/graph-sample.ts';
import type { CellValue } from '../../../electron/common/conditions/columns.ts';

const [SMALLEST, PLAIN, LARGEST] = [4, 7, 15];

export interface Colouring {
  colours: string[];
  legend: Swatch[];
}

type Format = (value: number) => string;

function coloured(values: CellValue[], swatchOf: (value: CellValue) => Swatch, order: Swatch[]): Colouring {
  const swatches = values.map(swatchOf);
  const used = new Set(swatches);
  return {
    colours: swatches.map(({ colour }) => colour),
    legend: order.filter((swatch) => used.has(swatch)),
  };
}

const byName = (a: CellValue, b: CellValue): number =>
  String(a).localeCompare(String(b), 'en', { numeric: true });

/** The commonest values get a colour each. `colourEach` is given their names in order. */
function colourGroups(
  values: CellValue[],
  { series }: Palette,
  colourEach: (names: string[]) => string[],
): Colouring {
  const groups = [...Map.groupBy(values, (value) => value)].filter(([value]) => value !== null);
  const commonest = groups.sort(([, a], [, b]) => b.length - a.length).slice(0, MOST_COLOURS);
  const named = commonest.map(([value]) => value).sort(byName);
  const colours = colourEach(named.map(String));
  const swatches = new Map(named.map((value, at) => [value, { name: String(value), colour: colours[at]! }]));
  const others = groups.length - MOST_COLOURS;
  const rest = {
    name:
      others > 0 ? `${formatQuantity(others, 'other')}${values.includes(null) ? ', or none' : ''}` : 'None',
    colour: series[GREY]!,
  };
  return coloured(values, (value) => swatches.get(value) ?? rest, [...swatches.values(), rest]);
}

/** In the colours that patterns and matches give the same labels. */
export function colourLabels(values: CellValue[], palette: Palette): Colouring {
  return colourGroups(values, palette, (names) => [...distinctLabelColours(names).values()]);
}

/** Ranges with about as many values in each, since most measures of a graph have a long tail. */
export function colourAmounts(values: CellValue[], { series }: Palette, format: Format): Colouring {
  const sorted = values.filter((value) => typeof value === 'number').sort((a, b) => a - b);
  const distinct = [...new Set(sorted)];
  const starts =
    distinct.length <= RAMP.length
      ? distinct
      : [...new Set(RAMP.map((_, at) => sorted[Math.floor((at * sorted.length) / RAMP.length)]!))];
  const ranges = starts.map((start, at) => {
    const end = distinct.findLast((value) => value < (starts[at + 1] ?? Infinity)) ?? start;
    const shade = Math.round((at * (RAMP.length - 1)) / Math.max(1, starts.length - 1));
    return { name: [...new Set([start, end].map(format))].join(' – '), colour: RAMP[shade]! };
  });
  const rest = { name: 'None', colour: series[GREY]! };
  const swatchOf = (value: CellValue): Swatch =>
    typeof value === 'number' ? ranges[starts.findLastIndex((start) => start <= value)]! : rest;
  return coloured(values, swatchOf, [...ranges, rest]);
}

/** Types that are amounts, such as ratings, are shaded in their order. */
export function colourEdges({ edges, types }: GraphSample, palette: Palette, areGroups = false): Colouring {
  if (types.length === 1) return { colours: edges.map(() => palette.muted), legend: [] };
  const names = edges.map(({ type }) => types[type] ?? null);
  // The colours of labels are too pale for thin lines.
  if (areGroups || !types.every((name) => name === null || String(Number(name)) === name))
    return colourGroups(names, palette, () => palette.series.toSpliced(GREY, 1));
  return colourAmounts(
    names.map((name) => (name === null ? null : Number(name))),
    palette,
    String,
  );
}

/** A disc's area follows its value, from the least that is shown to the greatest. */
export function radiiOf(values: CellValue[], format: Format): { radii: number[]; range?: string } {
  const known = values.filter((value): value is number => Number.isFinite(value));
  const [least, most] = [Math.min(...known), Math.max(...known)];
  if (!(least < most)) return { radii: values.map(() => PLAIN) };
  const radiusOf = (value: number): number =>
    Math.sqrt(SMALLEST ** 2 + ((LARGEST ** 2 - SMALLEST ** 2) * (value - least)) / (most - least));
  return {
    radii: values.map((value) => (Number.isFinite(value) ? radiusOf(value as number) : SMALLEST)),
    range: `${format(least)} – ${format(most)}`,
  };
}
