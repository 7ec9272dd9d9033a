// Settles whether a graph is directed, once, from all that its import has seen.
import type { GraphRecord } from '../../common/dataset.ts';
import { wordsOf } from './tables/column-names.ts';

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

/** "source" and "target" are not here: programs write them over undirected edges too. */
const ONE_WAY_NAMES = [
  ['from', 'to'],
  ['sender', 'receiver recipient beneficiary'],
  ['payer', 'payee beneficiary'],
  ['origin orig originator', 'destination dest beneficiary'],
  ['caller', 'callee'],
  ['citing', 'cited'],
  ['follower', 'followee followed'],
  ['parent', 'child'],
].map((ends) => ends.map((words) => words.split(' ')));

function namesOneWay(columns: [string, string]): boolean {
  const words = columns.map(wordsOf);
  const fits = (ends: string[][]): boolean =>
    ends.every((known, side) => known.some((word) => words[side]!.includes(word)));
  return ONE_WAY_NAMES.some((ends) => fits(ends) || fits(ends.toReversed()));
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
  return columns && namesOneWay(columns) ? { directed: true, directionFrom: 'header' } : undefined;
}

export function settleDirection(
  evidence: DirectionEvidence,
  { summary: { edges }, arcs }: GraphRecord,
): Direction {
  const isMixed = arcs && arcs.distinct > edges && arcs.distinct < 2 * edges;
  return statedDirection(evidence) ?? (isMixed ? { directed: true, directionFrom: 'pairs' } : {});
}
