import type { TypedLists } from '../../../../common/backend/sampling-ops.ts';
import type { Scope } from '../../../../common/backend/scope.ts';
import type { Aggregator } from '../parameters.ts';
import { InputError } from '../../../../common/errors.ts';
import { embeddedPartSize } from '../memory.ts';
import { fanOutsFor } from '../fan-out.ts';
import type { KnownPart, RatingsSplit } from '../../split/views.ts';
import type { Session } from '../../../analysis.ts';
import { placeEdgeArray, placeEdges } from '../../../place.ts';
import type { GraphSides, RatingGraph, RatingsTable } from '../views.ts';
import { EdgeCounts } from './edge-counts.ts';
import { fullGraph } from './full-graph.ts';
import { isLinear } from './hop.ts';
import type { MessageGraph } from './message-graph.ts';
import { sampledGraph } from './sampled-graph.ts';

/** On the full graph, an edge is left out by its number as an int32, and from a maximum by a node's as a float32. */
const MOST_FULL_ENTRIES = 2 ** 31 - 2;
const MOST_FULL_MAX_NODES = 2 ** 24;

export interface GraphChoice {
  batches: 'full' | 'sampled';
  fanOut: string;
  layers: number;
  aggregator: Aggregator;
  bounds: Float32Array;
}

export interface OpenGraph {
  table: RatingsTable;
  graph: MessageGraph;
}

/** The only place where a graph that is sampled goes to the device. */
async function uploadLists(
  session: Session,
  scope: Scope,
  graph: RatingGraph,
  typeCount: number,
): Promise<TypedLists> {
  if (typeCount === 1) return { matrix: scope.own(await placeEdges(session, graph.lists)) };
  const { matrix, types } = graph.byNode();
  return {
    matrix: scope.own(await placeEdges(session, matrix)),
    types: scope.own(await placeEdgeArray(session, types)),
    typeCount,
  };
}

/** A transform for each level is paid for once a list, so where sums allow it only the smaller side has lists. */
function sidesFor({ matrix }: RatingsTable, { batches, aggregator, bounds }: GraphChoice): GraphSides {
  if (batches === 'sampled' || !isLinear(aggregator) || bounds.length === 0) return 'both';
  return matrix.rows <= matrix.columns ? 'users' : 'items';
}

async function openGraph(
  session: Session,
  split: RatingsSplit,
  part: KnownPart,
  choice: GraphChoice,
): Promise<OpenGraph> {
  const { batches, aggregator, bounds } = choice;
  const levels = bounds.length + 1;
  const fanOuts = batches === 'sampled' && fanOutsFor(choice.fanOut, choice.layers, levels);
  session.report({ stage: 'Building the graph' });
  const table = session.views.ratingsTable(split, part);
  const sides = sidesFor(table, choice);
  const host = session.views.ratingGraph(split, part, bounds, sides);
  const edges = new EdgeCounts(table, host, bounds, sides);
  const resident = <T>(upload: (scope: Scope) => Promise<T>): Promise<T> =>
    session.resident(`${part} graph`, [split.key, [...bounds], sides, batches], upload);
  if (fanOuts) {
    const lists = await resident((scope) => uploadLists(session, scope, host, levels));
    const room = await session.backend.scale?.measureRoom();
    const partSize = embeddedPartSize(room?.capacityBytes ?? Infinity);
    return { table, graph: sampledGraph(lists, edges, aggregator, fanOuts, partSize) };
  }
  if (
    host.lists.entries > MOST_FULL_ENTRIES ||
    (aggregator === 'max' && host.lists.columns > MOST_FULL_MAX_NODES)
  )
    throw new InputError('This graph is too large to train on whole. Choose sampled mini-batches.');
  const matrix = await resident(async (scope) => scope.own(await session.backend.uploadCsr(host.lists)));
  return { table, graph: fullGraph(matrix, edges, aggregator) };
}

/** Training and validation read `train`. The model that is tested and kept reads the validation edges too. */
export async function openGraphs(
  session: Session,
  split: RatingsSplit,
  choice: GraphChoice,
): Promise<Record<KnownPart, OpenGraph>> {
  const train = await openGraph(session, split, 'train', choice);
  return { train, known: split.validation ? await openGraph(session, split, 'known', choice) : train };
}
