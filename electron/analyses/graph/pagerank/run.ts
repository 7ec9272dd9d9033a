// Solves x = (1 − d)·v + d·Pᵀ·x, in which a dangling vertex's mass is simply lost. Giving that mass to the teleport
// vector v would only scale the right side, so dividing x by its sum gives PageRank.
import type { Run } from './spec.ts';
import { type VertexScore, personalisationsOf } from './rankings.ts';
import { vertexNamed } from '../../../common/datasets/named-ids.ts';
import { PLAIN_TABLES } from '../memory.ts';
import { describer, topScores } from './top-scores.ts';
import { solveWalk, type Batch } from '../solver/solver.ts';
import { plainSteps } from '../solver/steps.ts';
import { weightedGraph } from '../solver/weights.ts';

/** A run's record lists at most this many vertices. The rest are in its arrays. */
const MOST_RECORDED_SCORES = 10_000;

function normalisedColumn({ x, width }: Batch, column: number): Float64Array {
  const scores = new Float64Array(x.length / width);
  let sum = 0;
  for (let row = 0; row < scores.length; row++) sum += scores[row] = Math.max(0, x[row * width + column]!);
  for (let row = 0; row < scores.length; row++) scores[row]! /= sum;
  return scores;
}

export const run: Run = async (context, parameters) => {
  const { dataset } = context;
  const { damping, directed, weighted, selfLoops, top } = parameters;
  const personalisations = personalisationsOf(parameters);
  const starts = personalisations.map((ids) => ids.map((id) => vertexNamed(dataset, id)));
  const { graph, totals } = weightedGraph(context, parameters);
  const vertices = graph.rows;
  const stored = context.arrays.create('scores', 'float64', [starts.length, vertices]);
  const listed = Math.min(top, Math.floor(MOST_RECORDED_SCORES / starts.length));
  const tops: VertexScore[][] = [];

  const convergence = await solveWalk(context, {
    ...parameters,
    walk: {
      graph,
      rowScales: new Float64Array(vertices).fill(1),
      columnScales: totals.map((total) => total && damping / total),
    },
    key: ['pagerank', damping, directed, weighted, selfLoops],
    columns: starts.length,
    steps: plainSteps,
    tables: PLAIN_TABLES,
    begin({ first, width, x, rightSide }) {
      for (const [column, codes] of starts.slice(first, first + width).entries()) {
        if (codes.length === 0) x.fill(1 / vertices);
        for (const code of codes) x[code * width + column] = 1 / codes.length;
      }
      for (let cell = 0; cell < x.length; cell++) rightSide[cell] = (1 - damping) * x[cell]!;
    },
    finish(batch) {
      for (let column = 0; column < batch.width; column++) {
        const scores = normalisedColumn(batch, column);
        stored.write((batch.first + column) * vertices, scores);
        tops.push(topScores(dataset, scores, listed));
      }
    },
  });

  if (directed && dataset.record.directed === false)
    convergence.notices.push(`The edges of ${dataset.record.name} have no direction to follow.`);
  const rankings = tops.flatMap((scores, at) =>
    scores.map((score) => ({ from: personalisations[at]![0]!, ...score })),
  );
  const startVertices = starts.flat().map(describer(dataset));
  return {
    ...convergence,
    directed: directed && dataset.record.directed !== false,
    ...(startVertices.length > 0 && { startVertices }),
    scores: tops[0]!,
    ...(parameters.separately && { rankings }),
  };
};
