export const MAX_PLAIN_VERTICES = 8;
export const MAX_LABELLED_VERTICES = 32;

export interface PatternVertex {
  name: string;
  /** Absent for a wildcard, which matches any vertex. */
  label?: string;
}

/** Two vertices may be joined by several of these, and a match satisfies them all. */
export interface PatternEdge {
  /** Positions in `vertices`. */
  from: number;
  to: number;
  directed?: boolean;
  /** The graph must have no such edge. */
  absent?: boolean;
  label?: string;
}

export interface Pattern {
  vertices: PatternVertex[];
  edges: PatternEdge[];
}

export function hasVertexLabels({ vertices }: Pattern): boolean {
  return vertices.some(({ label }) => label !== undefined);
}

export function hasEdgeLabels({ edges }: Pattern): boolean {
  return edges.some(({ label }) => label !== undefined);
}

/** A shape alone: no labels, direction or absent edges. */
export function isPlain(pattern: Pattern): boolean {
  const marked = pattern.edges.some(({ directed, absent }) => directed || absent);
  return !marked && !hasVertexLabels(pattern) && !hasEdgeLabels(pattern);
}

/** a to z, then aa, ab and so on. */
export function vertexName(position: number): string {
  const letter = String.fromCharCode(97 + (position % 26));
  return position < 26 ? letter : vertexName(Math.floor(position / 26) - 1) + letter;
}

/** The pattern of a motif or of a frequent pattern, whose vertices are numbered from 0. */
export function patternOfEdges(edges: readonly (readonly number[])[], labels?: readonly string[]): Pattern {
  const size = labels?.length ?? Math.max(-1, ...edges.flat()) + 1;
  return {
    vertices: Array.from({ length: size }, (_, at) => ({
      name: vertexName(at),
      ...(labels && { label: labels[at] }),
    })),
    edges: edges.map(([from, to]) => ({ from: from!, to: to! })),
  };
}

/** The vertices that edges which must be present join to the first one. */
export function reachable({ vertices, edges }: Pattern): Set<number> {
  const reached = new Set(vertices.length > 0 ? [0] : []);
  for (const vertex of reached) {
    for (const { from, to, absent } of edges) {
      if (!absent && (from === vertex || to === vertex)) reached.add(from).add(to);
    }
  }
  return reached;
}

export const SMALLEST_CLIQUE = 3;
