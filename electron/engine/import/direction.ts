// Settles whether a graph is directed, once, from all that its import has seen.
import type { GraphRecord } from '../../common/dataset.ts';
import { namesArc } from './tables/column-names.ts';

export interface DirectionEvidence {
  /** What the user said. */
  chosen?: boolean;
  /** What the file says, in a format that has a word for it. */
  declared?: boolean;
  /** The lines above a table's data. */
  comments?: string[];
  /** The names of the columns of sources and of targets. */
  columns?: [string, string];
}

/** SNAP writes "# Directed graph", and KONECT "% asym" or "% sym". */
function statedIn(comments: string[]): boolean | undefined {
  for (const line of comments) {
    if (/^(#\W*directed\W+graph|%\W*asym)\b/i.test(line)) return true;
    if (/^(#\W*undirected\W+graph|%\W*sym)\b/i.test(line)) return false;
  }
  return undefined;
}

type Direction = Pick<GraphRecord, 'directed' | 'directionFrom'>;

/** What can be told before the edges are read. */
export function statedDirection({
  chosen,
  declared,
  comments = [],
  columns,
}: DirectionEvidence): Direction | undefined {
  if (chosen !== undefined) return { directed: chosen, directionFrom: 'user' };
  const stated = declared ?? statedIn(comments);
  if (stated !== undefined) return { directed: stated, directionFrom: 'file' };
  const isNamed = columns && (namesArc(columns[0], columns[1]) || namesArc(columns[1], columns[0]));
  return isNamed ? { directed: true, directionFrom: 'header' } : undefined;
}

export function settleDirection(
  evidence: DirectionEvidence,
  { summary: { edges }, arcs }: GraphRecord,
): Direction {
  const isMixed = arcs && arcs.distinct > edges && arcs.distinct < 2 * edges;
  return statedDirection(evidence) ?? (isMixed ? { directed: true, directionFrom: 'pairs' } : {});
}
