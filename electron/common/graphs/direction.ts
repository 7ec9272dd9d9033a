import type { DatasetRecord, GraphRecord } from '../dataset.ts';
import { phrase } from '../format.ts';

/** The title of every parameter that chooses between arcs and edges. */
export const FOLLOW_DIRECTION = 'Follow direction';

const reasons = {
  user: 'as was chosen for it',
  file: 'as its file says',
  header: 'as the names of its columns say',
  pairs: 'since some pairs appear both ways and others one way',
};

export function describeDirection({
  directed,
  directionFrom,
}: Pick<DatasetRecord, 'directed' | 'directionFrom'>): string {
  if (directed === undefined) return 'Not stated, so it is ignored unless a run asks for it';
  return phrase(directed ? 'Directed' : 'Undirected', directionFrom && reasons[directionFrom]);
}

/** The rows that repeat an earlier edge, or an earlier arc. Self-loops take no part. */
export function repeatedRows({ rows, summary, arcs }: GraphRecord, asArcs: boolean): number {
  return asArcs && arcs ? rows - summary.selfLoops - arcs.distinct : summary.merged;
}

/** Of a directed graph: its arcs between two vertices, and the share of them whose reverse is there too. */
export function arcFacts({
  directed,
  summary,
  arcs,
}: GraphRecord): { arcs: number; reciprocity: number } | undefined {
  if (!directed || !arcs) return undefined;
  return {
    arcs: arcs.distinct,
    reciprocity: arcs.distinct && (2 * (arcs.distinct - summary.edges)) / arcs.distinct,
  };
}
