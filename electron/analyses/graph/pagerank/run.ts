// The power method on x = d·Pᵀ·x + c·v, where v is the teleport vector. The sum c·v takes up all the mass that the first
// term loses, which is the undamped share and that of the dangling vertices.
import type { Run } from './spec.ts';
import { type VertexScore, personalisationsOf } from './rankings.ts';
import { vertexNamed } from '../../../common/datasets/named-ids.ts';
import { placeCsr } from '../../../common/backend/placement.ts';
import { uploadChunk } from '../../../common/backend/upload-chunk.ts';
import { POWER_TABLES, walkSizes } from '../memory.ts';
import { describer, MOST_RECORDED_SCORES, topScores } from './top-scores.ts';
import { inBatches } from '../solver/batches.ts';
import { iterate } from '../solver/power.ts';
import { weightedGraph } from '../solver/weights.ts';

/** It overwrites a table of one column. */
function columnOf(x: Float64Array, width: number, column: number): Float64Array {
  const scores = width === 1 ? x : new Float64Array(x.length / width);
  for (let row = 0; row < scores.length; row++) {
    const score = x[row * width + column]!;
    scores[row] = score > 0 ? score : 0;
  }
  return scores;
}

export const run: Run = async (context, parameters) => {
  const { dataset } = context;
  const { damping, directed, weighted, selfLoops, top } = parameters;
  const personalisations = personalisationsOf(parameters);
  const starts = personalisations.map((ids) => ids.map((id) => vertexNamed(dataset, id)));
  const backend = context.backend.native('PageRank’s steps in float64');
  const { sizes, ...walk } = await context.resident(
    'walk matrix',
    ['pagerank', damping, directed, weighted, selfLoops],
    async (scope) => {
      const { graph, totals } = weightedGraph(context, parameters);
      for (let vertex = 0; vertex < totals.length; vertex++) totals[vertex] &&= damping / totals[vertex]!;
      const room = walkSizes(graph.rows, graph.entries, POWER_TABLES);
      return {
        sizes: room,
        matrix: scope.own(await placeCsr(backend, graph, room.fixed + room.column)),
        scales: scope.own(await uploadChunk(backend, 'float64', totals)),
      };
    },
  );
  const vertices = walk.matrix.rows;
  const followsArcs = directed && dataset.record.directed !== false;
  const stored = context.arrays.create('scores', 'float64', [starts.length, vertices]);
  const listed = Math.min(top, Math.floor(MOST_RECORDED_SCORES / starts.length));
  const tops: VertexScore[][] = [];

  const convergence = await inBatches(
    context,
    backend,
    { ...parameters, columns: starts.length, sizes },
    async (first, width, log) => {
      const start = new Float64Array(vertices * width);
      for (const [column, codes] of starts.slice(first, first + width).entries()) {
        if (codes.length === 0) start.fill(1 / vertices);
        for (const code of codes) start[code * width + column] = 1 / codes.length;
      }
      const step = { ...walk, width, laziness: 0 };
      const outcome = await iterate(
        backend,
        { ...parameters, step, start, hasRealEigenvalues: !followsArcs },
        log,
      );
      for (let column = 0; column < width; column++) {
        const scores = columnOf(outcome.x, width, column);
        stored.write((first + column) * vertices, scores);
        tops.push(topScores(dataset, scores, listed));
      }
      return outcome;
    },
  );

  if (directed && dataset.record.directed === false)
    convergence.notices.push(`The edges of ${dataset.record.name} have no direction to follow.`);
  const rankings = tops.flatMap((scores, at) =>
    scores.map((score) => ({ from: personalisations[at]![0]!, ...score })),
  );
  const startVertices = starts.flat().map(describer(dataset));
  return {
    ...convergence,
    directed: followsArcs,
    ...(startVertices.length > 0 && { startVertices }),
    scores: tops[0]!,
    ...(parameters.separately && { rankings }),
  };
};
