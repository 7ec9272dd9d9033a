import { z } from 'zod';
import { namedBars } from '../../../common/charts/category-bars.ts';
import type { ChartSpec } from '../../../common/charts/chart.ts';
import { formatCompact, formatCount, formatPercent, formatScore, phrase } from '../../../common/format.ts';
import { scoreOutput } from '../../../common/graphs/vertex-columns.ts';
import { parameter, seedParameter } from '../../../common/parameters/descriptor.ts';
import { tableOf } from '../../../common/project/result-tables.ts';
import { timeMetric } from '../../experiments/metrics.ts';
import { defineSpec, type ResultTable, type Runner } from '../../spec.ts';
import { iterating } from '../memory.ts';
import { score } from '../pagerank/rankings.ts';
import { directed, distanceDefaults, missingLengths, weightsAre, weightWords } from '../path/parameters.ts';
import { convergenceChart } from '../solver/chart.ts';
import { convergence, limits, listedVertices, missingWeights } from '../solver/parameters.ts';
import { searching } from './memory.ts';

const MOST_BARS = 10;

const measures = {
  betweenness: {
    title: 'Betweenness',
    caption: 'How many shortest paths between other vertices pass through each.',
  },
  closeness: { title: 'Closeness', caption: 'The mean of 1 ÷ the distance from each to every other vertex.' },
  eigenvector: {
    title: 'Eigenvector centrality',
    caption: 'A vertex scores highly if those that link to it do. The highest is 1.',
  },
  hits: { title: 'Authority', caption: 'Good hubs point to these. The highest is 1.' },
};
const HUB = { title: 'Hub score', caption: 'These point to good authorities. The highest is 1.' };
const BY_PATHS = { measure: ['betweenness', 'closeness'] };

export const isByPaths = ({ measure }: { measure?: unknown }): boolean =>
  BY_PATHS.measure.includes(String(measure));

const parameters = z.strictObject({
  measure: parameter(z.enum(['betweenness', 'closeness', 'eigenvector', 'hits']).default('betweenness'), {
    title: 'Measure',
    help: 'Betweenness finds the brokers, closeness those who are near everyone, eigenvector the well connected, and HITS the hubs and authorities of a directed graph.',
    choices: { betweenness: 'Betweenness', closeness: 'Closeness', eigenvector: 'Eigenvector', hits: 'HITS' },
  }),
  directed,
  weighted: parameter(z.boolean().default(false), {
    title: 'Use weights',
    help: 'Betweenness and closeness measure paths by them. For eigenvector and HITS a heavier edge counts for more, and repeats add up. No weight may be negative.',
  }),
  weightsAre: weightsAre(BY_PATHS),
  exact: parameter(z.boolean().default(false), {
    title: 'Always exact',
    help: 'Searches from every vertex, however long that takes. Otherwise a large graph is estimated from a sample, with a margin for each score.',
    onlyWhen: BY_PATHS,
  }),
  sources: parameter(z.int().min(16).optional(), {
    title: 'Sampled sources',
    help: 'How many vertices of each component to search from. Four times as many halve the margins. By default it is chosen by the size of the graph.',
    onlyWhen: { ...BY_PATHS, exact: false },
    typical: 1024,
    advanced: true,
  }),
  top: listedVertices,
  ...limits(1e-10, { measure: ['eigenvector', 'hits'] }),
  seed: seedParameter,
});

const result = z.object({
  /** Whether it followed arcs. */
  directed: z.boolean(),
  /** Highest first. For HITS these are the authorities. `margin` is half the width of an estimate's 95% interval. */
  scores: z.array(score.extend({ margin: z.number().optional() })),
  hubs: z.array(score).optional(),
  /** When the scores are estimates: the sources drawn from each component that has more, and the vertices of those. */
  sample: z.object({ sources: z.int(), vertices: z.int() }).optional(),
  /** Of eigenvector and HITS. */
  ...z.object(convergence).partial().shape,
  notices: convergence.notices,
});

export type Run = Runner<typeof parameters, typeof result>;
export type Choice = z.output<typeof parameters>;
type Result = z.output<typeof result>;

function topTable(name: string, title: string, heading: string, scores: Result['scores']): ResultTable {
  const format = (cell: unknown): string => formatScore(Number(cell));
  return tableOf(name, title, scores, {
    score: { heading, format },
    margin: { heading: '95% margin', format },
  });
}

function topChart({ title, caption }: typeof HUB, scores: Result['scores'], isEstimate = false): ChartSpec {
  const option = namedBars(scores.slice(0, MOST_BARS), {
    axes: ['Vertex', title],
    nameOf: ({ id, name }) => name ?? id,
    parts: { [title]: (vertex) => vertex.score },
    format: formatScore,
  });
  const axisLabel = { formatter: (tick: number) => (tick >= 1000 ? formatCompact(tick) : String(tick)) };
  return {
    title: `Highest ${title.toLowerCase()}${isEstimate ? ', estimated' : ''}`,
    caption,
    option: {
      ...option,
      xAxis: { ...option.xAxis, axisLabel, ...(scores[0]?.score === 1 && { max: 1 }) } as typeof option.xAxis,
    },
  };
}

function describeSample({ sample, scores }: Result): string[] {
  if (!sample) return [];
  const top = scores.slice(0, MOST_BARS).filter((vertex) => vertex.score > 0);
  const widest = Math.max(0, ...top.map((vertex) => vertex.margin! / vertex.score));
  return [
    `These are estimates, from a random ${formatCount(sample.sources)} sources in each component that has more vertices than that. The 95% margins of the top ${top.length} are at most ${formatPercent(widest)} of their scores.`,
  ];
}

export const centrality = defineSpec({
  name: 'centrality',
  label: 'Centrality',
  summary: 'Find the brokers and the central vertices: betweenness, closeness, eigenvector or HITS',
  datasetKind: 'graph',
  question: 'importance',
  order: 75,
  parameters,
  result,
  defaultsFor: distanceDefaults,
  followsArcs: (chosen) => chosen.directed,
  obstacle: (dataset, chosen) => (isByPaths(chosen) ? missingLengths : missingWeights)(dataset, chosen),
  title: (chosen) =>
    phrase(
      chosen.measure === 'hits' ? 'Hubs and authorities' : measures[chosen.measure].title,
      isByPaths(chosen) ? weightWords(chosen) : chosen.weighted && 'weighted',
    ),
  headline: ({
    result: {
      converged,
      scores: [first],
    },
  }) => (converged === false ? 'not converged' : first?.score ? `top: ${first.name ?? first.id}` : 'all 0'),
  metrics: { headline: timeMetric, all: [timeMetric] },
  figures: () => [],
  tables: ({ parameters: { measure }, result: { scores, hubs } }) => [
    topTable('scores', hubs ? 'Authorities' : 'Highest scores', measures[measure].title, scores),
    ...(hubs ? [topTable('hubs', 'Hubs', HUB.title, hubs)] : []),
  ],
  charts: (run) => [
    topChart(measures[run.parameters.measure], run.result.scores, !!run.result.sample),
    run.result.hubs && topChart(HUB, run.result.hubs),
    run.result.converged === false ? convergenceChart(run) : undefined,
  ],
  liveCharts: (run) => [convergenceChart(run)],
  warnings: (run) => [...describeSample(run.result), ...run.result.notices],
  nextRun: (run) =>
    run.result.sample && { label: 'Compute exactly', parameters: { exact: true, sources: undefined } },
  outputs({ parameters: { measure }, result: { hubs, sample } }) {
    const { title } = measures[measure];
    return [
      { ...scoreOutput('scores', title, 'float64'), ranks: true },
      ...(hubs ? [scoreOutput('hubs', HUB.title, 'float64')] : []),
      ...(sample ? [scoreOutput('margins', `${title} margin`, 'float64')] : []),
    ];
  },
  estimate: (question, device) => (isByPaths(question.parameters) ? searching : iterating)(question, device),
  run: () => import('./run.ts'),
});
