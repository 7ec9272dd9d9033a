import { GREY, type Palette } from '../../../electron/common/charts/palette.ts';
import type { MapPoint } from '../../../electron/analyses/recommenders/questions/answers.ts';
import { colourAmounts } from '../../../electron/common/pictures/looks.ts';

export interface ColourGroup {
  name: string;
  colour: string;
  points: MapPoint[];
  /** Drawn faintly, under the others. */
  isRest?: boolean;
}

function withRest(groups: ColourGroup[], name: string, all: MapPoint[], { series }: Palette): ColourGroup[] {
  const coloured = new Set(groups.flatMap(({ points }) => points));
  // The legend tells its entries apart by name, and a value may well be called "Other".
  const rest = {
    name: `${name}\u200b`,
    colour: series[GREY]!,
    points: all.filter((point) => !coloured.has(point)),
    isRest: true,
  };
  return [...groups, rest].filter(({ points }) => points.length > 0);
}

/** The values that the points have, the commonest first. */
export function valuesByUse(points: MapPoint[], facet: number): string[] {
  const uses = Map.groupBy(
    points.flatMap(({ facets }) => facets[facet] as string[]),
    (value) => value,
  );
  return [...uses].sort(([, a], [, b]) => b.length - a.length).map(([value]) => value);
}

/** A point with several of the chosen values takes the rarest, which says the most about it. */
export function groupsByValue(
  points: MapPoint[],
  facet: number,
  chosen: string[],
  palette: Palette,
): ColourGroup[] {
  const rarestFirst = valuesByUse(points, facet)
    .filter((value) => chosen.includes(value))
    .reverse();
  const members = Map.groupBy(points, ({ facets }) =>
    rarestFirst.find((value) => (facets[facet] as string[]).includes(value)),
  );
  const colours = palette.series.toSpliced(GREY, 1);
  const groups = chosen.map((name, at) => ({ name, colour: colours[at]!, points: members.get(name) ?? [] }));
  return withRest(groups, 'Other', points, palette);
}

/** Ranges with about as many points in each. */
export function groupsByNumber(
  points: MapPoint[],
  numberOf: (point: MapPoint) => number,
  palette: Palette,
  unit?: string,
): ColourGroup[] {
  const amounts = Float64Array.from(points, numberOf).map((amount) =>
    Number.isFinite(amount) ? amount : NaN,
  );
  const { fills, swatches } = colourAmounts(amounts, String);
  const members = Map.groupBy(points, (_, at) => !Number.isNaN(amounts[at]) && fills[at]);
  const groups = swatches.map(({ name, colour }, fill) => ({
    name: unit ? `${name} ${unit}` : name,
    colour,
    points: members.get(fill) ?? [],
  }));
  return withRest(groups, 'No value', points, palette);
}
