// A vertex's triangles are half the sum of those of its edges, which the backend counts.
import { CHUNK_LENGTH, rowLengths } from '../../../common/arrays.ts';
import { allocateAnywhere } from '../../../common/backend/placement.ts';
import type { Finished } from './spec.ts';
import { rootTableBytes } from '../../mining/memory.ts';
import type { RunContext } from '../../analysis.ts';
import { jobOnDataset } from '../../mining/counting/counting-job.ts';
import { placesOf } from '../vertices/tally.ts';

type Clustering = Required<
  Pick<Finished['result'], 'meanClustering' | 'transitivity' | 'triangles' | 'clusteringByDegree'>
>;

/** Sums the rows of a matrix whose entries arrive in chunks. Vertex v has the row `places[v]`. */
class RowSums {
  readonly #places: Int32Array;
  readonly #left: Int32Array;
  readonly #sums: Float64Array;
  #row = 0;

  constructor(lengths: Int32Array, places: Int32Array) {
    const left = (this.#left = new Int32Array(lengths.length));
    for (let vertex = 0; vertex < lengths.length; vertex++) left[places[vertex]!] = lengths[vertex]!;
    this.#places = places;
    this.#sums = new Float64Array(lengths.length);
  }

  add(chunk: Uint32Array): void {
    const [left, sums] = [this.#left, this.#sums];
    let row = this.#row;
    for (let at = 0; at < chunk.length;) {
      while (left[row] === 0) row++;
      const end = Math.min(at + left[row]!, chunk.length);
      left[row]! -= end - at;
      let sum = 0;
      for (; at < end; at++) sum += chunk[at]!;
      sums[row]! += sum;
    }
    this.#row = row;
  }

  halves(): Float64Array {
    const [places, sums] = [this.#places, this.#sums];
    const halves = new Float64Array(places.length);
    for (let vertex = 0; vertex < places.length; vertex++) halves[vertex] = sums[places[vertex]!]! / 2;
    return halves;
  }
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

  // The ranked graph has its vertices in order of degree.
  const places = placesOf(degrees, 'ascending');
  const sums = new RowSums(degrees, places);
  for (let start = 0; start < graph.entries; start += CHUNK_LENGTH) {
    context.cancel.throwIfCancelled();
    sums.add(await backend.read(perEntry, start, Math.min(CHUNK_LENGTH, graph.entries - start)));
  }
  return { total, perVertex: sums.halves() };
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
