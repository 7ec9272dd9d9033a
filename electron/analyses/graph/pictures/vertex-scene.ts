// Gives a shape its colours, sizes and legends, and puts its vertices in order of importance.
import { rowLengths } from '../../../common/arrays.ts';
import { GREY, GROUP_COLOURS, MOST_COLOURS, palettes, type Legend } from '../../../common/charts/palette.ts';
import { isCategory } from '../../../common/datasets/categories.ts';
import { displayNames } from '../../../common/datasets/display-names.ts';
import { InputError } from '../../../common/errors.ts';
import type { GraphSample } from '../../../common/graphs/graph-sample.ts';
import {
  colourAmounts,
  colourGroups,
  colourLabels,
  NO_COLOUR,
  radiiOf,
  type Colouring,
} from '../../../common/pictures/looks.ts';
import type { Picture } from '../../../common/pictures/picture.ts';
import { boundsOf, type Scene } from '../../../common/pictures/scene.ts';
import { pickCodes } from '../../../common/table-batches.ts';
import type { Session } from '../../analysis.ts';
import { orderBy } from '../vertices/order.ts';
import { lookColumn } from './column-looks.ts';
import { edgeStrengths } from './ink.ts';
import type { Shape } from './shape.ts';

const MOST_NAMED = 50_000;

/** Types that are amounts, such as ratings, are shaded in their order. */
function colourTypes(
  { dataset }: Session,
  { edges, types }: GraphSample,
  name: string,
  { theme }: Picture,
): Colouring {
  const attribute = dataset.record.attributes.find((one) => one.owner === 'rows' && one.name === name)!;
  const areAmounts =
    (attribute.type === 'text' || !isCategory(dataset, attribute)) &&
    types.every((type) => type === null || String(Number(type)) === type);
  const values = Float64Array.from(edges, ({ type }) =>
    types[type] === null ? NaN : areAmounts ? Number(types[type]) : type,
  );
  if (areAmounts) return colourAmounts(values, String);
  // The colours of labels are too pale for thin lines.
  return colourGroups(
    values,
    (type) => types[type]!,
    MOST_COLOURS,
    () => palettes[theme].series.toSpliced(GREY, 1),
  );
}

/** Makes the edges along the paths bold, and the others faint. */
function stressPaths(
  scene: Scene,
  { vertices, edges }: GraphSample,
  paths: string[][],
  colour: string,
): Scene {
  const key = (one: string, other: string): string => JSON.stringify([one, other].sort());
  const steps = new Set(paths.flatMap((path) => path.slice(1).map((id, at) => key(path[at]!, id))));
  const isOnPath = edges.map(({ source, target }) =>
    steps.has(key(vertices[source]!.id, vertices[target]!.id)),
  );
  return {
    ...scene,
    colours: [...scene.colours, colour],
    edgeFills: scene.edgeFills.map((fill, at) => (isOnPath[at] ? scene.colours.length : fill)),
    strengths: scene.strengths.map((strength, at) => (isOnPath[at] ? 0.85 : 0.4 * strength)),
    widths: Float32Array.from(isOnPath, (isOn) => (isOn ? 2.2 : 1)),
    legends: [
      ...scene.legends,
      { title: 'Edges', swatches: [{ name: 'On a path', colour, count: steps.size }], ofLines: true },
    ],
  };
}

export function vertexScene(session: Session, shape: Shape, picture: Picture): Scene {
  const { dataset, views } = session;
  const { sample, arrows, notice } = shape;
  const [colour, size] = [picture.colour, picture.size].map((key) =>
    key === undefined ? undefined : lookColumn(session, key),
  );
  if (size?.info.type === 'text')
    throw new InputError(
      `"${size.info.title}" holds text, so it cannot give the sizes. Colour by it instead.`,
    );

  const sizes = size?.valuesAt(shape.codes) ?? new Float64Array(shape.codes.length);
  const degrees = pickCodes(rowLengths(views.simpleGraph(dataset)), shape.codes);
  const order = orderBy(size ? sizes : degrees, 'descending', session.cancel);
  const ranks = new Int32Array(order.length);
  order.forEach((place, rank) => (ranks[place] = rank));
  const codes = pickCodes(shape.codes, order);
  const ends = pickCodes(ranks, shape.ends);
  const { radii, range } = radiiOf(
    sizes.map((_, at) => sizes[order[at]!]!),
    (value) => size!.format(value),
  );

  const { fills, swatches } =
    colour?.colour(codes) ??
    (sample
      ? colourLabels(
          Float64Array.from(order, (place) => sample.vertices[place]!.hop),
          String,
        )
      : { fills: new Uint8Array(codes.length), swatches: [] });
  const { exploration, paths } = picture.shows.kind === 'sample' ? picture.shows : {};
  const edgeLabel = exploration?.edgeLabel;
  const types = edgeLabel === undefined ? undefined : colourTypes(session, sample!, edgeLabel, picture);
  const colours = swatches.length > 0 ? swatches.map((swatch) => swatch.colour) : [GROUP_COLOURS[0]!];
  const plain = colours.push(sample ? palettes[picture.theme].muted : NO_COLOUR) - 1;
  colours.push(...(types?.swatches ?? []).map((swatch) => swatch.colour));
  // An edge within a group has the group's colour, so that those between groups stand apart.
  const edgeFills = new Uint8Array(ends.length / 2).map((_, at) => {
    if (types) return plain + 1 + types.fills[at]!;
    const fill = fills[ends[2 * at]!]!;
    return !sample && fill === fills[ends[2 * at + 1]!] ? fill : plain;
  });

  const bounds = boundsOf(shape.positions);
  const legends: Legend[] = [
    { title: colour?.info.title ?? 'Hops', swatches },
    { title: `Edge ${edgeLabel}`, swatches: types?.swatches ?? [], ofLines: true },
    { title: `Size: ${size?.info.title}`, swatches: [], range },
  ];
  const scene: Scene = {
    codes,
    positions: shape.positions.map((_, at) => shape.positions[2 * order[at >> 1]! + (at & 1)]!),
    radii,
    fills,
    names: Array.from(codes.subarray(0, MOST_NAMED), displayNames(dataset, 'vertices')),
    ends,
    edgeFills,
    arrows,
    colours,
    bounds,
    strengths: edgeStrengths(
      shape.positions,
      shape.ends,
      bounds,
      (edge) => !sample && edgeFills[edge] === plain,
    ),
    legends: legends.filter((legend) => legend.swatches.length > 0 || legend.range),
    notice,
  };
  return paths ? stressPaths(scene, sample!, paths, palettes[picture.theme].accent) : scene;
}
