import { formulas, type MotifKey } from './motif-formulas.ts';
import { canonicalLayout, edgesOfLayout, layoutsOf, type Shape } from './small-graphs.ts';

const LARGEST_MOTIF = 5;

export interface Motif extends Shape {
  key: MotifKey;
  name: string;
  layouts: number[];
  canonical: number;
}

function describe(key: MotifKey): Motif {
  const { name, edges: text } = formulas[key];
  const edges = text.split(' ').map((pair): [number, number] => [Number(pair[0]), Number(pair[1])]);
  const vertices = Math.max(...edges.flat()) + 1;
  const layouts = layoutsOf({ vertices, edges });
  const canonical = Math.max(...layouts);
  return { key, name, vertices, edges: edgesOfLayout(canonical), layouts, canonical };
}

let catalogue: Motif[] | undefined;

/** Sparsest first. */
export function motifsOfSize(vertices: number): Motif[] {
  catalogue ??= (Object.keys(formulas) as MotifKey[]).map(describe);
  return catalogue.filter((motif) => motif.vertices === vertices);
}

export function motifShaped(shape: Shape): Motif | undefined {
  if (shape.vertices > LARGEST_MOTIF) return undefined;
  const canonical = canonicalLayout(shape);
  return motifsOfSize(shape.vertices).find((motif) => motif.canonical === canonical);
}

/** How many subgraphs of `whole`, on all of its vertices, are copies of `part`. */
export function copiesWithin(part: Motif, whole: Motif): number {
  return part.layouts.filter((layout) => (layout & ~whole.canonical) === 0).length;
}
