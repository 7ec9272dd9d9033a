import { z } from 'zod';
import { defaultLabelAttribute, missingVertexLabel } from '../../../common/datasets/label-attributes.ts';
import { formatCount, formatQuantity, phrase } from '../../../common/format.ts';
import { FOLLOW_DIRECTION } from '../../../common/graphs/direction.ts';
import { parameter } from '../../../common/parameters/descriptor.ts';
import { countMetric, reporting } from '../../experiments/metrics.ts';
import { defineSpec, type FinishedRun, type Runner } from '../../spec.ts';
import { searching } from '../memory.ts';
import { labelParameter } from '../pattern/label-parameter.ts';
import { MAX_LABELLED_VERTICES } from '../pattern/pattern.ts';
import { printPattern } from '../pattern/print.ts';
import { frequentPatterns, supportChart } from './chart.ts';
import { formatSize, labelledShapeSchema, patternOf } from './labelled-shape.ts';

/** A fixed support finds nothing in a small graph, and far too much in a large one. */
function supportFor(vertices: number): number {
  return Number(Math.max(2, Math.min(vertices / 20, 100), vertices / 100).toPrecision(1));
}

/** An unfinished search has found more than anyone reads in a terminal. */
const PRINTED_IF_UNFINISHED = 50;

const parameters = z.strictObject({
  support: parameter(z.int().min(1).default(100), {
    title: 'Least support',
    help: 'A pattern is kept if each of its vertices can stand for at least this many vertices of the graph. By default, between 1% and 5% of them.',
    fromData: true,
  }),
  maxEdges: parameter(
    z
      .int()
      .min(1)
      .max(MAX_LABELLED_VERTICES - 1)
      .default(3),
    {
      title: 'Most edges',
      help: 'Patterns grow an edge at a time up to this size. Each step takes longer.',
    },
  ),
  label: labelParameter,
  edgeLabel: parameter(z.string().optional(), {
    title: 'Edge label',
    help: 'Tells edges apart by this attribute. Those without a value take no part.',
    refersTo: 'edge-attribute',
  }),
  arcs: parameter(z.boolean().default(false), {
    title: FOLLOW_DIRECTION,
    help: 'Tells an arc from its reverse, in a directed graph.',
  }),
});

const result = z.object({
  /** Fewest edges first, then by falling support. */
  patterns: z.array(labelledShapeSchema.extend({ support: z.int() })),
  /** For a search that ended early: why, and the number of edges up to which no pattern is missing. */
  search: z.object({ end: z.enum(['stopped', 'full']), wholeTo: z.int() }).optional(),
});

export type Run = Runner<typeof parameters, typeof result>;
export type Finished = FinishedRun<typeof parameters, typeof result>;

function earlyEndWarnings({ result: { patterns, search }, parameters: { arcs } }: Finished): string[] {
  if (!search) return [];
  const kept =
    search.wholeTo === 0
      ? `These are only some of those with ${formatSize(1, arcs)}.`
      : `All those with up to ${formatSize(search.wholeTo, arcs)} are here, but not all larger ones.`;
  return [
    search.end === 'stopped'
      ? `The search was stopped after ${formatQuantity(patterns.length, 'pattern')}. ${kept}`
      : `More than ${formatCount(patterns.length)} patterns are frequent. ${kept} Raise the support, or lower the most edges.`,
  ];
}

export const frequent = defineSpec({
  name: 'frequent',
  label: 'Frequent patterns',
  summary: 'Find the labelled patterns that occur often, by minimum-image support',
  datasetKind: 'graph',
  question: 'patterns',
  order: 70,
  parameters,
  result,
  defaultsFor: (dataset) => ({
    support: dataset.kind === 'graph' ? supportFor(dataset.summary.vertices) : undefined,
    label: defaultLabelAttribute(dataset, 'vertices'),
  }),
  obstacle: (dataset, { label, arcs }) =>
    arcs && dataset.directed === false
      ? 'This graph is undirected, so it has no direction to follow.'
      : missingVertexLabel(dataset, label),
  followsArcs: ({ arcs }) => arcs,
  title: ({ support, maxEdges, arcs, edgeLabel }) =>
    phrase(
      `Support ${formatCount(support)}`,
      `up to ${formatSize(maxEdges, arcs)}`,
      edgeLabel && `by ${edgeLabel}`,
    ),
  headline: ({ result }) =>
    phrase(`${formatCount(result.patterns.length)} found`, result.search && 'not all'),
  metrics: reporting(countMetric('patterns', 'Patterns', ({ patterns }) => (patterns as unknown[]).length)),
  figures: () => [],
  tables: ({ result: { patterns, search } }) => [
    {
      name: 'patterns',
      title: 'Frequent patterns',
      columns: [
        { name: 'pattern', type: 'text' },
        ...['vertices', 'edges', 'support'].map((name) => ({ name, type: 'integer' as const })),
      ],
      rows: patterns.map((found) => [
        printPattern(patternOf(found)),
        found.labels.length,
        found.edges.length,
        found.support,
      ]),
      mostPrinted: search && PRINTED_IF_UNFINISHED,
      note: patterns.length === 0 ? 'No pattern is that frequent. Try a lower support.' : undefined,
    },
  ],
  charts: (run) => [supportChart(frequentPatterns(run))],
  warnings: earlyEndWarnings,
  estimate: ({ dataset }, device) => searching(dataset, device),
  run: () => import('./run.ts'),
});
