// Makes a search over rows find each match once. Two ways of giving the same rows to a pattern's edges differ by a
// symmetry of its bare shape. Those symmetries that keep every condition are broken by demanding an order among
// the slots. Each of the others is a *rival*, which the search tries on every match that it finds.
import { MOST_EDGES, MOST_VERTICES, type RowEdge } from '../../../common/backend/row-search-ops.ts';
import { InputError } from '../../../common/errors.ts';
import { joins } from '../pattern/conditions.ts';

const MOST_SYMMETRIES = 50_000;
const SLOTS = Array.from({ length: MOST_VERTICES + MOST_EDGES }, (_, slot) => slot);

/** The image of each slot. */
export type Permutation = number[];

export interface Shape {
  vertices: number;
  edges: RowEdge[];
  /** Whether edges hold rows that tell matches apart, and if so whether time pins each to its place. */
  rows: 'ignored' | 'free' | 'pinned';
}

function symmetriesOf({ vertices, edges, rows }: Shape): Permutation[] {
  const found: Permutation[] = [];
  const image = [...SLOTS];
  const between = (a: number, b: number): number => edges.filter((edge) => joins(edge, a, b)).length;

  function placeEdge(at: number): void {
    if (at === edges.length || rows === 'ignored') {
      if (found.push([...image]) > MOST_SYMMETRIES)
        throw new InputError(
          'The pattern has too many edges that could trade places. Put them in order of time.',
        );
      return;
    }
    const { from, to, directed } = edges[at]!;
    edges.forEach((other, place) => {
      const isTaken = image.slice(MOST_VERTICES, MOST_VERTICES + at).includes(MOST_VERTICES + place);
      if (isTaken || (rows === 'pinned' && place !== at) || !joins(other, image[from]!, image[to]!)) return;
      if (directed && other.directed && other.from !== image[from]) return;
      image[MOST_VERTICES + at] = MOST_VERTICES + place;
      placeEdge(at + 1);
    });
  }

  function placeVertex(at: number): void {
    if (at === vertices) return placeEdge(0);
    for (let place = 0; place < vertices; place++) {
      if (
        !image
          .slice(0, at)
          .every((other, earlier) => other !== place && between(earlier, at) === between(other, place))
      )
        continue;
      image[at] = place;
      placeVertex(at + 1);
    }
  }

  placeVertex(0);
  return found;
}

export interface Symmetries {
  /** How many keep every condition. */
  order: number;
  /** In each pair of slots, the first must hold the lesser code. */
  ascending: [number, number][];
  rivals: Permutation[];
}

/** `describe` spells each demand of the pattern, with its slots renamed. */
export function breakSymmetries(shape: Shape, describe: (image: Permutation) => string[]): Symmetries {
  const spell = (image: Permutation): string => [...new Set(describe(image))].sort().join('\n');
  const usual = spell(SLOTS);
  const [rivals, keeping]: [Permutation[], Permutation[]] = [[], []];
  for (const image of symmetriesOf(shape)) (spell(image) === usual ? keeping : rivals).push(image);
  const ascending: Symmetries['ascending'] = [];
  SLOTS.reduce((group, slot) => {
    for (const other of new Set(group.map((image) => image[slot]!)))
      if (other !== slot) ascending.push([slot, other]);
    return group.filter((image) => image[slot] === slot);
  }, keeping);
  return { order: keeping.length, ascending, rivals: shape.rows === 'ignored' ? [] : rivals };
}
