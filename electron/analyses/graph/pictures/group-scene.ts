// A graph seen from afar: one disc for each group of vertices, and a line for the edges between two groups.
import { rowLengths } from '../../../common/arrays.ts';
import { displayNames } from '../../../common/datasets/display-names.ts';
import { InputError } from '../../../common/errors.ts';
import { formatCount } from '../../../common/format.ts';
import { zoomToFit } from '../../../common/pictures/camera.ts';
import { NO_COLOUR, tallyValues } from '../../../common/pictures/looks.ts';
import type { Picture } from '../../../common/pictures/picture.ts';
import { boundsOf, type Scene } from '../../../common/pictures/scene.ts';
import type { Session } from '../../analysis.ts';
import { lookColumn } from './column-looks.ts';
import { forEachEdge } from './edges.ts';
import { arrange } from './shape.ts';

const MOST_GROUPS = 100;
/** A group with less than this share of the largest one's members is dust, which would crowd the rest out. */
const LEAST_SHARE = 0.015;
const [TIES_FOR_EACH, FEW_TIES] = [4, 60];
const [LEAST_RADIUS, MOST_RADIUS, GAP] = [3, 40, 44];

/** The layout takes vertices for points, so large discs are then pushed off each other. */
function separate(positions: Float32Array, radii: Float32Array): void {
  const gap = Math.min(GAP, 250 / Math.sqrt(radii.length));
  for (let round = 0; round < 60; round++) {
    const zoom = zoomToFit(boundsOf(positions));
    for (let a = 0; a < radii.length; a++) {
      for (let b = 0; b < a; b++) {
        const apart = [0, 1].map((axis) => positions[2 * a + axis]! - positions[2 * b + axis]!);
        const excess = (radii[a]! + radii[b]! + gap) / zoom / (Math.hypot(...apart) || Infinity) - 1;
        if (excess <= 0) continue;
        apart.forEach((offset, axis) => {
          positions[2 * a + axis]! += (offset * excess) / 2;
          positions[2 * b + axis]! -= (offset * excess) / 2;
        });
      }
    }
  }
}

export function groupScene(session: Session, passing: Int32Array, picture: Picture): Scene {
  const column = picture.colour === undefined ? undefined : lookColumn(session, picture.colour);
  if (!column?.info.categorical)
    throw new InputError('A picture of groups needs a colour that names groups, such as the communities.');
  const graph = session.views.simpleGraph(session.dataset);
  const values = column.valuesAt(passing);
  const all = tallyValues(values);
  const groups = all.slice(0, MOST_GROUPS).filter(([, size]) => size >= LEAST_SHARE * all[0]![1]);
  const count = groups.length;

  const numbers = new Map(groups.map(([value], at) => [value, at]));
  const [places, degrees] = [new Int32Array(graph.rows).fill(-1), rowLengths(graph)];
  const leaders = new Int32Array(count).fill(-1);
  const fills = new Uint8Array(count);
  const colouring = column.colour(passing);
  passing.forEach((code, at) => {
    const place = (places[code] = numbers.get(values[at]!) ?? -1);
    if (place < 0 || degrees[code]! <= (degrees[leaders[place]!] ?? -1)) return;
    leaders[place] = code;
    fills[place] = colouring.fills[at]!;
  });

  const between = new Float64Array(count * count);
  forEachEdge(
    graph,
    places,
    session.cancel,
    (a, b) => a !== b && between[Math.min(a, b) * count + Math.max(a, b)]!++,
  );
  const ties = [...between.keys()].filter((pair) => between[pair]).sort((a, b) => between[b]! - between[a]!);
  const drawn = new Int32Array(count);
  const kept = ties.filter(
    (pair) =>
      Math.min(drawn[Math.floor(pair / count)]!++, drawn[pair % count]!++) < TIES_FOR_EACH ||
      ties.length <= FEW_TIES,
  );
  const ends = Int32Array.from(kept.flatMap((pair) => [Math.floor(pair / count), pair % count]));
  const weights = Float32Array.from(kept, (pair) => between[pair]!);
  const shares = weights.map((weight) => Math.sqrt(weight / weights[0]!));

  const largest = groups[0]?.[1] ?? 0;
  const members = groups.reduce((sum, [, size]) => sum + size, 0);
  const mostRadius = MOST_RADIUS * Math.min(1, Math.sqrt((16 * largest) / members));
  const radii = Float32Array.from(groups, ([, size]) =>
    Math.max(LEAST_RADIUS, mostRadius * Math.sqrt(size / largest)),
  );
  const positions = arrange(session, { vertices: count, ends, weights }).map((place) => 2 * place);
  separate(positions, radii);

  const nameOf = displayNames(session.dataset, 'vertices');
  const { info } = column;
  const notices = [
    count < all.length && `These are the largest of ${formatCount(all.length)} groups.`,
    kept.length < ties.length && `Each has its ${TIES_FOR_EACH} strongest ties.`,
  ];
  return {
    codes: leaders,
    positions,
    radii,
    fills,
    names: groups.map(([value], at) =>
      info.texts ? column.format(value) : `${column.format(value)} · ${nameOf(leaders[at]!)}`,
    ),
    ends,
    edgeFills: new Uint8Array(kept.length).fill(colouring.swatches.length),
    strengths: shares.map((share) => 0.35 + 0.35 * share),
    widths: shares.map((share) => 1 + 9 * share),
    colours: [...colouring.swatches.map(({ colour }) => colour), NO_COLOUR],
    bounds: boundsOf(positions),
    legends: [
      { title: info.title, swatches: colouring.swatches },
      {
        title: 'Size: Members',
        swatches: [],
        range: `${formatCount(groups.at(-1)?.[1] ?? 0)} – ${formatCount(largest)}`,
      },
      ...(info.texts ? [] : [{ title: 'Names', swatches: [], range: 'number · leading member' }]),
    ],
    isOfGroups: true,
    notice: notices.filter(Boolean).join(' ') || undefined,
  };
}
