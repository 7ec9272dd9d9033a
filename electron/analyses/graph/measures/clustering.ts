// A vertex's triangles are half the sum of those of its edges, which the backend counts.
import { CHUNK_LENGTH, rowLengths } from '../../../common/arrays.ts';
import { allocateAnywhere } from '../../../common/backend/placement.ts';
import type { Finished } from './spec.ts';
import { rootTableBytes } from '../../mining/memory.ts';
import type { RunContext } from '../../analysis.ts';
import { jobOnDataset } from '../../mining/counting/counting-job.ts';
import { orderBy } from '../vertices/order.ts';

type Clustering = Required<
  Pick<Finished['result'], 'meanClustering' | 'transitivity' | 'triangles' | 'clusteringByDegree'>
>;

async function countTriangles(
  context: RunContext,
  degrees: Int32Array,
): Promise<{ total: bigint; perVertex: Float64Array }> {
  const { backend, scope } = context;
  const { graph } = await jobOnDataset(context);
  const reserve = rootTableBytes(degrees.length, graph.entries);
  const perEntry = scope.own(await allocateAnywhere(backend, 'uint32', graph.entries, reserve));
  const onProgress = (fraction: number): void => context.report({ stage: 'Counting triangles', fraction });
  const total = await backend.countTriangles({ graph, perEntry, onProgress });

  const perVertex = new Float64Array(degrees.length);
  let chunk: Uint32Array = new Uint32Array(0);
  let [start, at] = [0, 0];
  for (const vertex of orderBy(degrees, 'ascending')) {
    let sum = 0;
    for (let left = degrees[vertex]!; left > 0; left--) {
      if (at === chunk.length) {
        context.cancel.throwIfCancelled();
        [start, at] = [start + at, 0];
        chunk = await backend.read(perEntry, start, Math.min(CHUNK_LENGTH, graph.entries - start));
      }
      sum += chunk[at++]!;
    }
    perVertex[vertex] = sum / 2;
  }
  return { total, perVertex };
}

/** Saves each vertex's triangles and coefficient. With fewer than two neighbours, that is 0. */
export async function measureClustering(context: RunContext): Promise<Clustering> {
  const degrees = rowLengths(context.views.simpleGraph(context.dataset));
  const { total, perVertex } = await countTriangles(context, degrees);
  const coefficients = new Float64Array(degrees.length);
  // Bin b is for the degrees of b + 1 bits.
  const bins = Array.from({ length: 31 }, () => ({ vertices: 0, sum: 0 }));
  let wedges = 0;
  degrees.forEach((degree, vertex) => {
    if (degree < 2) return;
    const pairs = (degree * (degree - 1)) / 2;
    const bin = bins[31 - Math.clz32(degree)]!;
    wedges += pairs;
    bin.vertices++;
    bin.sum += coefficients[vertex] = perVertex[vertex]! / pairs;
  });
  context.arrays.create('triangles', 'float64', [degrees.length]).write(0, perVertex);
  context.arrays.create('clustering', 'float64', [degrees.length]).write(0, coefficients);
  return {
    meanClustering: bins.reduce((all, { sum }) => all + sum, 0) / (degrees.length || 1),
    transitivity: wedges && (3 * Number(total)) / wedges,
    triangles: String(total),
    clusteringByDegree: bins.flatMap(({ vertices, sum }, bin) =>
      vertices === 0
        ? []
        : { from: 2 ** bin, to: 2 ** (bin + 1) - 1, vertices, meanClustering: sum / vertices },
    ),
  };
}
