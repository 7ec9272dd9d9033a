import { z } from 'zod';
import { namedBars } from '../../../common/charts/category-bars.ts';
import { formatCount, formatDecimal, formatQuantity, formatScore, phrase } from '../../../common/format.ts';
import { parameter, seedParameter } from '../../../common/parameters/descriptor.ts';
import { tableOf } from '../../../common/project/result-tables.ts';
import { scoreMetric, timeMetric } from '../../experiments/metrics.ts';
import { defineSpec, type FinishedRun, type ResultTable, type Runner } from '../../spec.ts';
import { onHost } from '../memory.ts';
import { methodSchema, methodTitles } from './methods.ts';
import {
  describeReasons,
  namedVertex,
  NOTHING_TO_SUGGEST,
  suggestion,
  type Suggestion,
} from './suggestion.ts';

const MOST_BARS = 10;
const titles = { ...methodTitles, 'most-connected': 'Most connected' };

const parameters = z.strictObject({
  for: parameter(z.string().optional(), {
    title: 'For one vertex',
    help: 'Lists who might connect to the vertex with this id, and why. Without it, the methods are tested on held-out edges.',
  }),
  method: parameter(methodSchema.default('resource-allocation'), {
    title: 'Method',
    help: 'Each shared neighbour counts as 1 over its degree, as 1 over the logarithm of that, or as 1. A test compares all three.',
    choices: methodTitles,
  }),
  top: parameter(z.int().min(1).max(1000).default(10), {
    title: 'List length',
    help: 'How many vertices are suggested to each.',
  }),
  holdOut: parameter(z.number().gt(0).lt(1).default(0.1), {
    title: 'Held-out share',
    help: 'The share of the edges that a test hides, and tries to find again.',
    advanced: true,
  }),
  seed: seedParameter,
});

const evaluation = z.object({
  /** Of the chosen method, as a mean over the ranked vertices. */
  recall: z.number(),
  ndcg: z.number(),
  /** Beyond chance, vertex by vertex. */
  beatsBaseline: z.boolean(),
  heldOutEdges: z.int(),
  /** Those that lost an edge, and the sample of them that was ranked. */
  testVertices: z.int(),
  rankedVertices: z.int(),
  /** `low` and `high` bound the recall. */
  methods: z.array(
    z.object({
      method: z.enum([...methodSchema.options, 'most-connected']),
      recall: z.number(),
      low: z.number(),
      high: z.number(),
      ndcg: z.number(),
      hitRate: z.number(),
    }),
  ),
});

/** A run has the fields of a test, or else those of one vertex. */
const result = evaluation.extend({ vertex: namedVertex, scores: z.array(suggestion) }).partial();

export type Evaluation = z.output<typeof evaluation>;
export type Parameters = z.output<typeof parameters>;
export type Run = Runner<typeof parameters, typeof result>;
export type Finished = FinishedRun<typeof parameters, typeof result>;

const recall = scoreMetric('recall', 'Recall', 'higher');
const nameOf = ({ id, name }: Pick<Suggestion, 'id' | 'name'>): string => name ?? id;

function testOf({ result }: Finished): Evaluation | undefined {
  return result.methods && (result as Evaluation);
}

function methodTable({ methods, rankedVertices, testVertices }: Evaluation, top: number): ResultTable {
  const rows = methods.map((row) => ({
    method: titles[row.method],
    recall: row.recall,
    interval: `${formatDecimal(row.low, 3)} to ${formatDecimal(row.high, 3)}`,
    ndcg: row.ndcg,
    hitRate: row.hitRate,
  }));
  const fraction = (heading: string): object => ({ heading, type: 'number' });
  const table = tableOf('comparison', 'Methods', rows, {
    recall: fraction(`Recall@${top}`),
    interval: { heading: '95% interval' },
    ndcg: fraction(`NDCG@${top}`),
    hitRate: fraction('Hit rate'),
  });
  const sample = rankedVertices < testVertices ? `a sample of ${formatCount(rankedVertices)} of ` : '';
  return {
    ...table,
    note: `Means over ${sample}the ${formatQuantity(testVertices, 'vertex', 'vertices')} that lost an edge.`,
  };
}

function suggestionTable(scores: Suggestion[]): ResultTable {
  const rows = scores.map((one) => ({ ...one, through: describeReasons(one) }));
  return tableOf('scores', 'Likely links', rows, {
    score: { type: 'number', format: (cell) => formatScore(Number(cell)) },
    shared: { heading: 'Shared neighbours' },
  });
}

export const links = defineSpec({
  name: 'links',
  label: 'Link prediction',
  summary: 'Find who might connect to whom, and test that on held-out edges',
  datasetKind: 'graph',
  question: 'relations',
  order: 95,
  parameters,
  result,
  title: ({ for: vertex, method }) =>
    phrase(
      vertex === undefined ? 'Links on held-out edges' : `Likely links of ${vertex}`,
      method !== 'resource-allocation' && methodTitles[method],
    ),
  headline: ({ result: { recall, scores } }) =>
    scores ? (scores[0] ? `top: ${nameOf(scores[0])}` : 'none') : `recall ${formatDecimal(recall, 3)}`,
  metrics: { headline: recall, all: [recall, scoreMetric('ndcg', 'NDCG', 'higher'), timeMetric] },
  figures(run) {
    const [test, { top, method }] = [testOf(run), run.parameters];
    if (!test) return [];
    return [
      { label: `Recall@${top}`, value: formatDecimal(test.recall), note: methodTitles[method] },
      {
        label: 'Baseline',
        value: formatDecimal(test.methods.at(-1)!.recall),
        note: 'offering the most connected',
      },
      { label: 'Held-out edges', value: formatCount(test.heldOutEdges) },
    ];
  },
  tables(run) {
    const test = testOf(run);
    return [test ? methodTable(test, run.parameters.top) : suggestionTable(run.result.scores ?? [])];
  },
  charts({ parameters: { top, method }, result: { methods, vertex, scores = [] } }) {
    if (methods) {
      const option = namedBars(methods, {
        axes: ['Method', `Recall@${top}`],
        nameOf: (row) => titles[row.method],
        parts: { Recall: (row) => row.recall },
        format: formatDecimal,
      });
      return [
        {
          title: 'Held-out edges found',
          caption: `The share of a vertex’s lost neighbours that its top ${top} holds.`,
          option,
        },
      ];
    }
    if (!vertex || scores.length === 0) return [];
    const option = namedBars<Suggestion>(scores.slice(0, MOST_BARS), {
      axes: ['Vertex', 'Score'],
      nameOf,
      parts: { Score: ({ score }) => score },
      format: formatScore,
    });
    return [
      {
        title: `Likely links of ${nameOf(vertex)}`,
        caption: `${methodTitles[method]}, over the whole graph.`,
        option,
      },
    ];
  },
  warnings({ result: { beatsBaseline, vertex, scores } }) {
    if (vertex) return scores?.length ? [] : [`${nameOf(vertex)} ${NOTHING_TO_SUGGEST}`];
    return beatsBaseline
      ? []
      : [
          'Shared neighbours do no better here than offering the most connected vertices. If the edges join two kinds of thing, such as people and products, import them as ratings and use a recommender.',
        ];
  },
  // The simple graph, its two parts, and a value for each entry.
  estimate: (question) => ({ ...onHost(question), host: 2 * onHost(question).host }),
  run: () => import('./run.ts'),
});
