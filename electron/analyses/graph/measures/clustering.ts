// A vertex's triangles are half the sum of those of its edges, which the backend counts.
import { CHUNK_LENGTH, rowLengths } from '../../../common/arrays.ts';
import type { DeviceArray } from '../../../common/backend/handles.ts';
import { allocateAnywhere } from '../../../common/backend/placement.ts';
import type { Finished } from './spec.ts';
import { rootTableBytes } from '../../mining/memory.ts';
import type { RunContext } from '../../analysis.ts';
import { jobOnDataset } from '../../mining/counting/counting-job.ts';
import { placesOf } from '../vertices/tally.ts';
import { measureEach, measureOnCard } from './on-card.ts';

type Clustering = Required<
  Pick<Finished['result'], 'meanClustering' | 'transitivity' | 'triangles' | 'clusteringByDegree'>
>;

/** Half the sum of each row of the ranked graph, which has its vertices in order of degree. */
async function halfRowSums(
  { backend, cancel }: RunContext,
  perEntry: DeviceArray<'uint32'>,
  degrees: Int32Array,
): Promise<Float64Array> {
  const places = placesOf(degrees, 'ascending');
  const [left, sums] = [new Int32Array(degrees.length), new Float64Array(degrees.length)];
  for (let vertex = 0; vertex < degrees.length; vertex++) left[places[vertex]!] = degrees[vertex]!;
  for (let start = 0, row = 0; start < perEntry.length; start += CHUNK_LENGTH) {
    cancel.throwIfCancelled();
    const chunk = await backend.read(perEntry, start, Math.min(CHUNK_LENGTH, perEntry.length - start));
    for (let at = 0; at < chunk.length;) {
      while (left[row] === 0) row++;
      const end = Math.min(at + left[row]!, chunk.length);
      left[row]! -= end - at;
      let sum = 0;
      for (; at < end; at++) sum += chunk[at]!;
      sums[row]! += sum;
    }
  }
  return sums.map((_, vertex) => sums[places[vertex]!]! / 2);
}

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

  const result = new Float64Array(degrees.length);
  const isSummed = await measureOnCard(context, { triangles: perEntry, result });
  return { total, perVertex: isSummed ? result : await halfRowSums(context, perEntry, degrees) };
}

/** Saves each vertex's triangles and coefficient. With fewer than two neighbours, that is 0. */
export async function measureClustering(context: RunContext): Promise<Clustering> {
  const degrees = await measureEach(context, 'degree', () =>
    rowLengths(context.views.simpleGraph(context.dataset)),
  );
  const { total, perVertex } = await countTriangles(context, degrees);
  context.arrays.create('triangles', 'float64', [degrees.length]).write(0, perVertex);
  // Bin b is for the degrees of b + 1 bits.
  const bins = Array.from({ length: 31 }, () => ({ vertices: 0, sum: 0 }));
  let wedges = 0;
  for (let vertex = 0; vertex < degrees.length; vertex++) {
    const degree = degrees[vertex]!;
    if (degree < 2) continue;
    const pairs = (degree * (degree - 1)) / 2;
    const bin = bins[31 - Math.clz32(degree)]!;
    wedges += pairs;
    bin.vertices++;
    bin.sum += perVertex[vertex] = perVertex[vertex]! / pairs;
  }
  context.arrays.create('clustering', 'float64', [degrees.length]).write(0, perVertex);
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
