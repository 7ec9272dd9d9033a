import { z } from 'zod';
import { formatQuantity, phrase, formatScore } from '../../../common/format.ts';
import { scoreOutput } from '../../../common/graphs/vertex-columns.ts';
import { parameter } from '../../../common/parameters/descriptor.ts';
import { tableOf } from '../../../common/project/result-tables.ts';
import { countMetric, reporting } from '../../experiments/metrics.ts';
import { defineSpec, type ResultTable, type Runner } from '../../spec.ts';
import { iterating } from '../memory.ts';
import { directed } from '../path/parameters.ts';
import { convergenceChart } from '../solver/chart.ts';
import { convergence, limits, listedVertices, missingWeights, weighted } from '../solver/parameters.ts';
import { personalisationsOf, rankingsOf, score, startNames, type VertexScore } from './rankings.ts';
import type { ChartSpec } from '../../../common/charts/chart.ts';
import { namedBars } from '../../../common/charts/category-bars.ts';

const MOST_PERSONALISATIONS = 256;
const MOST_BARS = 10;
const SHOWN_RANKINGS = 4;

const parameters = z
  .strictObject({
    from: parameter(z.array(z.string()).optional(), {
      title: 'Personalise from',
      help: 'The ids of the vertices at which the walk starts again. Without any, it starts again anywhere.',
    }),
    separately: parameter(z.boolean().default(false), {
      title: 'A ranking for each',
      help: 'Ranks from each chosen vertex on its own, all in one run, in place of one ranking from them together.',
    }),
    directed,
    weighted,
    selfLoops: parameter(z.boolean().default(false), {
      title: 'Count self-loops',
      help: 'Lets the walk stay at a vertex along its self-loop. By default it does, unless direction is turned off.',
      fromData: true,
      advanced: true,
    }),
    damping: parameter(z.number().min(0).lt(1).default(0.85), {
      title: 'Damping',
      help: 'The chance that the walk follows an edge and does not start again. Nearer 1 reaches further, and takes longer.',
    }),
    top: listedVertices,
    ...limits(),
  })
  .refine(({ from = [], separately }) => !separately || from.length > 0, {
    error: 'A ranking for each vertex needs vertices to personalise from',
  })
  .refine(({ from = [], separately }) => !separately || from.length <= MOST_PERSONALISATIONS, {
    error: `One run ranks from at most ${MOST_PERSONALISATIONS} vertices separately`,
  });

const result = z.object({
  ...convergence,
  /** Whether the walk followed arcs. Format 1 did not record it. */
  directed: z.boolean().optional(),
  /** The vertices of a personalisation. */
  startVertices: z.array(score.omit({ score: true })).optional(),
  /** Highest first. Of several rankings, this is the first. */
  scores: z.array(score),
  /** With `separately`: the top of every ranking, one after the other. */
  rankings: z.array(z.object({ from: z.string(), ...score.shape })).optional(),
});

export type Run = Runner<typeof parameters, typeof result>;

function rankingTitle(starts: string[]): string {
  if (starts.length === 0) return 'PageRank';
  return `PageRank from ${starts.length > 3 ? `${starts.length} vertices` : starts.join(', ')}`;
}

function scoreTable(name: string, scores: VertexScore[]): ResultTable {
  return tableOf(name, 'Highest scores', scores, { score: { format: (cell) => formatScore(Number(cell)) } });
}

function topScoresChart({ from, scores }: { from?: string; scores: VertexScore[] }): ChartSpec {
  const top = scores.slice(0, MOST_BARS);
  const share = 100 * top.reduce((sum, { score }) => sum + score, 0);
  return {
    title: from === undefined ? 'Highest scores' : `Highest scores from ${from}`,
    caption: `These hold ${Number(share.toPrecision(3))}% of the total.`,
    option: namedBars(top, {
      axes: ['Vertex', 'PageRank'],
      nameOf: ({ id, name }) => name ?? id,
      parts: { PageRank: ({ score }) => score },
      format: formatScore,
    }),
  };
}

export const pagerank = defineSpec({
  name: 'pagerank',
  label: 'PageRank',
  summary: 'Rank vertices by importance, or by closeness to chosen ones',
  datasetKind: 'graph',
  question: 'importance',
  order: 80,
  parameters,
  result,
  defaultsFor: (dataset, given) => ({
    directed: dataset.directed === true,
    // Turning direction off asks for the simple undirected graph, which has no self-loops.
    ...(dataset.kind === 'graph' && dataset.summary.selfLoops > 0 && { selfLoops: given.directed !== false }),
  }),
  followsArcs: (chosen) => chosen.directed,
  obstacle: missingWeights,
  title: ({ from, weighted }) =>
    phrase(
      from?.length ? rankingTitle([...new Set(from)]) : 'PageRank of every vertex',
      weighted && 'weighted',
    ),
  headline: ({ result: { converged, scores } }) =>
    converged ? `top: ${scores[0]?.name ?? scores[0]?.id}` : 'not converged',
  metrics: reporting(countMetric('iterations', 'Iterations')),
  figures: () => [],
  tables: ({ result: { scores, rankings } }) => [
    rankings ? scoreTable('rankings', rankings) : scoreTable('scores', scores),
  ],
  printed: (run) => [
    ...rankingsOf(run.result).flatMap(({ from, scores }) => [
      ...(from === undefined ? [] : [`From ${from}`]),
      scoreTable(
        'scores',
        scores.map(({ id, name, score }, at) => ({
          '': at + 1,
          id,
          ...(name !== undefined && { name }),
          score,
        })),
      ),
    ]),
    ...(run.result.converged ? [`Converged in ${formatQuantity(run.result.iterations, 'iteration')}.`] : []),
  ],
  charts(run) {
    const charts = rankingsOf(run.result).map((ranking): [string, ChartSpec] => [
      ranking.from ?? '',
      topScoresChart(ranking),
    ]);
    return [{ ...charts[0]![1], among: { label: 'Ranking', charts } }, convergenceChart(run)];
  },
  liveCharts: (run) => [convergenceChart(run)],
  warnings: ({ result }) => result.notices,
  outputs(run) {
    const nameOf = startNames(run.result);
    return personalisationsOf(run.parameters).map((ids, place) => ({
      ...scoreOutput('scores', rankingTitle(ids.map(nameOf)), 'float64', place),
      minor: place >= SHOWN_RANKINGS,
      ranks: place === 0,
    }));
  },
  estimate: (question, device) => iterating(question, device, personalisationsOf(question.parameters).length),
  run: () => import('./run.ts'),
});
