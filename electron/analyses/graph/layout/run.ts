import type { HostCsr } from '../../../common/arrays.ts';
import { randomWord } from '../../../common/random-word.ts';
import { edgesAmong } from '../pictures/edges.ts';
import { refuseWeights, weightedGraph } from '../solver/weights.ts';
import type { Run } from './spec.ts';

const MOST_SKETCHED_VERTICES = 20_000;
const MOST_SKETCHED_EDGES = 5000;
const MEASURED = 5000;

/** Estimated from an even share of the edges, and from random pairs. */
function edgeLength(graph: HostCsr, points: Float32Array): number | null {
  if (graph.entries === 0) return null;
  const distance = (a: number, b: number): number =>
    Math.hypot(points[2 * a]! - points[2 * b]!, points[2 * a + 1]! - points[2 * b + 1]!);
  const offsets = graph.offsets.read();
  let [along, apart, row] = [0, 0, 0];
  for (let at = 0; at < MEASURED; at++) {
    const entry = Math.floor((at * graph.entries) / MEASURED);
    while (offsets[row + 1]! <= entry) row++;
    along += distance(row, graph.indices.read(entry, 1)[0]!);
    const one = randomWord(0, at) % graph.rows;
    apart += distance(one, (one + 1 + (randomWord(1, at) % (graph.rows - 1))) % graph.rows);
  }
  return along / apart;
}

export const run: Run = async (context, { weighted, steps, seed }) => {
  const { dataset, arrays } = context;
  if (weighted) refuseWeights(dataset, (weight) => weight < 0, 'an edge cannot pull with a negative weight');
  const { graph } = weightedGraph(context, { directed: false, weighted });
  const vertices = graph.rows;

  const stride = Math.ceil(vertices / MOST_SKETCHED_VERTICES);
  const sketched = Int32Array.from({ length: Math.floor(vertices / stride) }, (_, at) => at * stride);
  let ends: Int32Array | undefined;
  const result = arrays.create('positions', 'float32', [2, vertices]);
  await context.backend.native('laying out the graph').layOut({
    graph,
    steps,
    seed,
    result,
    onProgress(fraction) {
      const points = result.read();
      const positions = new Float32Array(2 * sketched.length).map(
        (_, at) => points[2 * sketched[at >> 1]! + (at & 1)]!,
      );
      ends ??= edgesAmong(graph, sketched, MOST_SKETCHED_EDGES, context.cancel).ends;
      context.report({ stage: 'Laying out the graph', fraction, sketch: { positions, ends } });
    },
  });

  const points = result.read();
  result.write(
    0,
    new Float32Array(vertices).map((_, at) => points[2 * at]!),
  );
  result.write(
    vertices,
    new Float32Array(vertices).map((_, at) => -points[2 * at + 1]!),
  );
  return { vertices, edges: graph.entries / 2, edgeLength: edgeLength(graph, points) };
};
