import { USUAL_STEPS } from '../../../analyses/graph/layout/spec.ts';
import type { VertexViews } from '../../../analyses/graph/vertices/views.ts';
import { chunksOf, type HostCsr } from '../../../common/arrays.ts';
import { withScope } from '../../../common/backend/scope.ts';
import { nativeReleaser, withHostScope } from '../../devices/native/addon.ts';
import type { Host } from '../../devices/native/host.ts';
import { MappedArray, type MappedCsr } from '../../devices/native/mapped-array.ts';
import { graphViews } from './graph-views.ts';
import { pairsOf } from '../../devices/native/pair-list.ts';
import type { ViewBuilder } from './view-builder.ts';

function ones(length: number): MappedArray<'float32'> {
  const array = MappedArray.allocate('float32', length);
  for (const [chunk, start] of chunksOf(array)) array.write(start, chunk.fill(1));
  return array;
}

export function vertexViews(cached: ViewBuilder, host: Host): VertexViews {
  const fill = <T>(name: string, graph: HostCsr, result: T): T => {
    host.call(name, { graph, result });
    return result;
  };
  const arcMatrix = (fields: object): MappedCsr => host.matrix('arcMatrix', fields);

  const views: VertexViews = {
    incomingArcs(dataset, { directed, weighted, selfLoops: loops = false, least = false, reversed }) {
      const { record, from, to } = dataset;
      const bothWays = !directed || record.directed === false;
      if (bothWays && !weighted && !loops) return graphViews(cached).simpleGraph(dataset);
      const isOutgoing = reversed && !bothWays;
      return cached(
        isOutgoing ? 'outgoing arcs' : weighted || loops ? 'walked arcs' : 'incoming arcs',
        [record.id, bothWays, weighted, loops, least],
        (_, scope) => {
          const values = weighted ? (dataset.value ?? scope.own(ones(record.rows))) : undefined;
          const ends = isOutgoing ? { from, to } : { from: to, to: from };
          return scope.own(arcMatrix({ ...pairsOf(dataset), ...ends, values, bothWays, loops, least }));
        },
      );
    },
    givenArcs: (dataset) =>
      cached('given arcs', dataset.record.id, (_, scope) =>
        scope.own(
          arcMatrix({ ...pairsOf(dataset), bothWays: dataset.record.directed === false, loops: true }),
        ),
      ),
    outDegrees: (dataset) =>
      cached('out-degrees', dataset.record.id, (_, scope) => {
        const totals = views.columnTotals(views.incomingArcs(dataset, { directed: true, weighted: false }));
        return scope.own(MappedArray.from('int32', new Int32Array(totals)));
      }),
    weightTotals: (dataset, of) =>
      cached(`${of} totals`, dataset.record.id, (_, scope) => {
        const { from, to, rows: vertices } = pairsOf(dataset);
        const ends = { ends: of === 'in' ? to : from, otherEnds: of === 'all' ? to : undefined };
        return scope.own(
          host.array<'float64'>('weightTotals', { ...ends, vertices, weights: dataset.givenValue }),
        );
      }),
    columnTotals: (graph) => fill('addColumnTotals', graph, new Float64Array(graph.columns)),
    withWalkMatrix: (walk, use) =>
      withScope(nativeReleaser, (scope) => use(scope.own(host.matrix('walkMatrix', walk)))),
    addWalkResidual: (walk, width, x, result) => host.call('addWalkResidual', { ...walk, width, x, result }),
    solveHarmonic: (walk, task) => host.call<number>('solveHarmonic', { ...walk, ...task }),
    routesBetween: (question) => host.call('routesBetween', question),
    nearbyOrder(graph) {
      const order = new Int32Array(graph.rows);
      return { order, depth: host.call<number>('nearbyOrder', { graph, result: order }) };
    },
    components: (graph, kind) =>
      fill(kind === 'strong' ? 'strongComponents' : 'connectedComponents', graph, new Int32Array(graph.rows)),
    coreNumbers: (graph) => fill('coreNumbers', graph, new Int32Array(graph.rows)),
    arrange: ({ vertices, ends, weights, start }, onProgress) =>
      withHostScope((scope) => {
        const [from, to] = [0, 1].map((side) =>
          scope.own(
            MappedArray.from(
              'int32',
              new Int32Array(ends.length / 2).map((_, at) => ends[2 * at + side]!),
            ),
          ),
        );
        const [values, places] = [weights, start].map(
          (given) => given && scope.own(MappedArray.from('float32', given)),
        );
        const graph = scope.own(
          arcMatrix({ rows: vertices, columns: vertices, from, to, values, bothWays: true }),
        );
        const result = scope.own(MappedArray.allocate('float32', 2 * vertices));
        host.call('layOut', { graph, steps: USUAL_STEPS, seed: 1, start: places, result, onProgress });
        return result.read();
      }),
  };
  return views;
}
