import type { CountingOps } from '../../common/backend/counting-ops.ts';
import type { MatchingOps } from '../../common/backend/matching-ops.ts';
import type { DeviceKernels } from '../device-kernels.ts';
import { Call, ensure, refuse } from '../runtime/call.ts';
import type { Gpu } from '../runtime/gpu.ts';
import { tallyCliques } from './cliques/cliques.ts';
import { sumCycles } from './counting/cycle-sums.ts';
import { sumLocal } from './counting/local-sums.ts';
import { sumPairs } from './counting/pair-sums.ts';
import { adoptRankedGraph, GpuRankedGraph } from './counting/ranked-graph.ts';
import { countTriangles } from './counting/triangles.ts';
import { rowIndexOf } from './search/row-index.ts';
import { Search } from './search/search.ts';
import { withTable, type Table } from './shared/table.ts';

const LONGEST_STEP_MS = 1000;

type DeviceCountingOps = Omit<CountingOps, 'rankGraph'> & Pick<DeviceKernels, 'adoptRankedGraph'>;

function progressOf(task: { onProgress(fraction: number): void }): (fraction: number) => void {
  return (fraction) => task.onProgress(fraction);
}

function countingOps(gpu: Gpu): DeviceCountingOps {
  const graphOf = (task: object): GpuRankedGraph => new Call(gpu, task).resource('graph', GpuRankedGraph);
  const withTriangles = <T>(task: object, body: (triangles: Table) => Promise<T>): Promise<T> =>
    withTable(gpu, new Call(gpu, task).array('triangles', 'uint32', graphOf(task).entries), body);

  return {
    adoptRankedGraph: (fields) => adoptRankedGraph(gpu, fields),
    countTriangles(task) {
      const graph = graphOf(task);
      const perEntry = new Call(gpu, task).optionalOutput('perEntry', 'uint32', graph.entries);
      return countTriangles(gpu, graph, perEntry, progressOf(task));
    },
    tallyCliques(task) {
      const call = new Call(gpu, task);
      const least = call.index('least', 3);
      const most = call.index('most', Math.max(least, 4));
      return tallyCliques(gpu, graphOf(task), { least, most }, (fraction, found) =>
        task.onProgress(fraction, found),
      );
    },
    sumLocal: (task) => withTriangles(task, (triangles) => sumLocal(gpu, graphOf(task), triangles)),
    sumCycles(task) {
      const sum = (triangles?: Table): ReturnType<typeof sumCycles> =>
        sumCycles(gpu, graphOf(task), { triangles, fiveCycles: task.fiveCycles }, progressOf(task));
      return task.triangles ? withTriangles(task, sum) : sum();
    },
    sumPairs: (task) =>
      withTriangles(task, (triangles) =>
        sumPairs(gpu, graphOf(task), { triangles, adjacentOnly: task.adjacentOnly }, progressOf(task)),
      ),
  };
}

function fenceOf(call: Call, name: string, search: Search): Int32Array | undefined {
  if (!call.has(name)) return undefined;
  const row = call.chunk(name, 'int32');
  if (row.length !== search.levels || row.some((vertex) => vertex < 0 || vertex >= search.vertices))
    refuse(name, 'must hold a vertex for each level');
  return row;
}

function matchingOps(gpu: Gpu): MatchingOps {
  return {
    async startSearch(fields) {
      const graph = new Call(gpu, fields).csr('graph');
      ensure(graph.columns > 0 && graph.rows >= graph.columns, 'The graph must have a row for each vertex');
      return gpu.handles.wrap(new Search(gpu, graph, await rowIndexOf(gpu, graph), fields.plan));
    },
    advanceSearch(fields) {
      const call = new Call(gpu, fields);
      const search = call.resource('search', Search);
      const outputs = {
        tallies: call.optionalOutput('tallies', 'int64'),
        matches: call.optionalOutput('matches', 'int32'),
        after: fenceOf(call, 'after', search),
        before: fenceOf(call, 'before', search),
      };
      return search.advance(outputs, call.integer('milliseconds', 0, LONGEST_STEP_MS));
    },
  };
}

export function miningOps(gpu: Gpu): DeviceCountingOps & MatchingOps {
  return { ...countingOps(gpu), ...matchingOps(gpu) };
}
