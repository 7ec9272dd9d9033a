import { z } from 'zod';
import { InputError } from '../../../common/errors.ts';
import type { Neighbourhood } from '../match/pages.ts';
import type { Session } from '../../analysis.ts';
import { MAX_LABELLED_VERTICES } from '../pattern/pattern.ts';
import { vertexDescriber } from './vertices.ts';

/** Edges between neighbours are drawn only up to this many for each vertex shown. */
const EDGES_PER_VERTEX = 6;

export const neighbourhoodQuerySchema = z.object({
  /** The codes of a match's vertices. */
  vertices: z.array(z.int32().min(0)).min(1).max(MAX_LABELLED_VERTICES),
  /** The most neighbours to add. */
  limit: z.int().min(1).max(1000).default(60),
  label: z.string().optional(),
});

/** Takes up to `count` items, evenly spaced. */
function spread<T>(items: ArrayLike<T>, count: number): T[] {
  const taken = Math.min(count, items.length);
  return Array.from({ length: taken }, (_, at) => items[Math.floor((at * items.length) / taken)]!);
}

/** Those next to several members come first. The rest are drawn from each member in turn, so no hub takes all. */
function chooseNeighbours(
  rows: Int32Array[],
  members: number[],
  limit: number,
): { chosen: number[]; total: number } {
  const all = new Int32Array(rows.reduce((sum, row) => sum + row.length, 0));
  rows.reduce((start, row) => (all.set(row, start), start + row.length), 0);
  const outside = all.filter((vertex) => !members.includes(vertex)).sort();
  const repeats = outside.filter((vertex, at) => vertex === outside[at - 1]);
  const total = outside.length - repeats.length;
  if (total <= limit) return { chosen: [...new Set(outside)], total };
  const chosen = new Set(spread(repeats, Math.ceil(limit / 2)));
  const samples = rows.map((row) => spread(row, limit + members.length));
  for (let turn = 0; turn < limit + members.length; turn++) {
    for (const vertex of samples.flatMap((sample) => sample[turn] ?? [])) {
      if (chosen.size < limit && !members.includes(vertex)) chosen.add(vertex);
    }
  }
  return { chosen: [...chosen], total };
}

/** Some vertices with their neighbours, at a size that can be drawn however many they have. */
export function neighbourhoodOf(
  session: Session,
  { vertices: members, limit, label }: z.infer<typeof neighbourhoodQuerySchema>,
): Neighbourhood {
  const graph = session.views.simpleGraph(session.dataset);
  if (members.some((code) => code >= graph.rows) || new Set(members).size < members.length)
    throw new InputError(`Those are not distinct vertices of ${session.dataset.record.name}.`);
  const rowOf = (code: number): Int32Array => {
    const [begin, end] = Array.from(graph.offsets.read(code, 2), Number);
    return graph.indices.read(begin, end! - begin!);
  };
  const { chosen, total } = chooseNeighbours(members.map(rowOf), members, limit);
  const positions = new Map([...members, ...chosen].map((code, at) => [code, at]));
  const describe = vertexDescriber(session, label);
  const edges: Neighbourhood['edges'] = [];
  const outerEdges: Neighbourhood['edges'] = [];
  const vertices = [...positions].map(([code, at]) => {
    session.cancel.throwIfCancelled();
    const row = rowOf(code);
    for (const neighbour of row) {
      const other = positions.get(neighbour) ?? -1;
      if (other > at) (at < members.length ? edges : outerEdges).push([at, other]);
    }
    return { ...describe(code), degree: row.length };
  });
  const drawn = spread(outerEdges, EDGES_PER_VERTEX * vertices.length);
  const sampled = chosen.length < total || drawn.length < outerEdges.length;
  return { vertices, edges: [...edges, ...drawn], neighbours: total, sampled };
}
