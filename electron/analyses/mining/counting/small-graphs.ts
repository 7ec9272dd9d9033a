/** A graph on a few vertices, numbered from 0. */
export interface Shape {
  vertices: number;
  edges: [number, number][];
}

type Edges = Shape['edges'];

function permutations(count: number): number[][] {
  if (count === 0) return [[]];
  return permutations(count - 1).flatMap((rest) =>
    Array.from({ length: count }, (_, at) => rest.toSpliced(at, 0, count - 1)),
  );
}

/** A shape of up to five vertices as a number. Earlier edges, in dictionary order, are higher bits. */
function maskOf(edges: Edges, renumbering: number[]): number {
  let mask = 0;
  for (const [from, to] of edges) {
    const [a, b] = [renumbering[from]!, renumbering[to]!];
    mask |= 1 << (24 - 5 * Math.min(a, b) - Math.max(a, b));
  }
  return mask;
}

/** Each different way to lay a shape on its own vertices. */
export function layoutsOf({ vertices, edges }: Shape): number[] {
  return [...new Set(permutations(vertices).map((renumbering) => maskOf(edges, renumbering)))];
}

/** The same for two connected shapes just when they are isomorphic. It is one of their layouts. */
export function canonicalLayout(shape: Shape): number {
  return Math.max(...layoutsOf(shape));
}

export function edgesOfLayout(layout: number): Edges {
  const edges: Edges = [];
  for (let at = 0; at < 25; at++) {
    if (layout & (1 << (24 - at))) edges.push([Math.floor(at / 5), at % 5]);
  }
  return edges;
}
