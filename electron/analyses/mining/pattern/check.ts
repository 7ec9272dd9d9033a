import { linkOf, openDirections } from './constraints.ts';
import {
  hasEdgeLabels,
  hasVertexLabels,
  MAX_LABELLED_VERTICES,
  MAX_PLAIN_VERTICES,
  reachable,
  type Pattern,
} from './pattern.ts';

/** Why a pattern cannot be matched, with the position of the vertex or the edge at fault. */
export interface PatternProblem {
  message: string;
  vertex?: number;
  edge?: number;
}

export function tooManyVertices(count: number | string): string {
  return (
    `The pattern has ${count} vertices, and the limit is ${MAX_PLAIN_VERTICES}, ` +
    `or ${MAX_LABELLED_VERTICES} for a pattern with labels`
  );
}

function findEdgeProblem({ vertices, edges }: Pattern): PatternProblem | undefined {
  for (const [edge, { from, to }] of edges.entries()) {
    const [a, b] = [vertices[from]!.name, vertices[to]!.name];
    if (from === to) return { message: `An edge joins ${a} to itself, and self-loops are not matched`, edge };
    const links = edges
      .slice(0, edge + 1)
      .filter((other) => (other.from === from && other.to === to) || (other.from === to && other.to === from))
      .map((other) => linkOf(other, from));
    if (links.some((link) => !link.absent && openDirections(link, links).length === 0))
      return { message: `The edge between ${a} and ${b} must be both present and absent`, edge };
  }
  return undefined;
}

export function findPatternProblem(pattern: Pattern): PatternProblem | undefined {
  const { vertices } = pattern;
  if (vertices.length === 0) return { message: 'The pattern is empty' };
  const labelled = hasVertexLabels(pattern) || hasEdgeLabels(pattern);
  const limit = labelled ? MAX_LABELLED_VERTICES : MAX_PLAIN_VERTICES;
  if (vertices.length > limit) return { message: tooManyVertices(vertices.length), vertex: limit };
  const edgeProblem = findEdgeProblem(pattern);
  if (edgeProblem) return edgeProblem;
  if (vertices.length === 1 && !labelled) return { message: 'The pattern has no edge', vertex: 0 };
  const reached = reachable(pattern);
  const vertex = vertices.findIndex((_, at) => !reached.has(at));
  if (vertex < 0) return undefined;
  const note = pattern.edges.some(({ absent }) => absent) ? ', as absent edges do not count' : '';
  const [first, apart] = [vertices[0]!.name, vertices[vertex]!.name];
  return { message: `The pattern is not connected: no path joins ${apart} to ${first}${note}`, vertex };
}
