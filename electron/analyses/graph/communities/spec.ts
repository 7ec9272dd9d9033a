import { z } from 'zod';
import { namedBars } from '../../../common/charts/category-bars.ts';
import { formatCount, formatDecimal, formatPercent, formatScore, phrase } from '../../../common/format.ts';
import { partitionOutput } from '../../../common/graphs/vertex-columns.ts';
import { parameter, seedParameter } from '../../../common/parameters/descriptor.ts';
import { tableOf } from '../../../common/project/result-tables.ts';
import { countMetric, scoreMetric, timeMetric } from '../../experiments/metrics.ts';
import { defineSpec, type FinishedRun, type ResultTable, type Runner } from '../../spec.ts';
import { onHost } from '../memory.ts';
import { missingWeights } from '../solver/parameters.ts';
import { community, describeMark, formatRatio, formatWholePercent, leaderNames, tie } from './community.ts';

const MOST_BARS = 12;
/** Random graphs reach about this much, so less is no evidence of groups. */
const WEAK_MODULARITY = 0.3;

const parameters = z.strictObject({
  resolution: parameter(z.number().positive().max(1e6).default(1), {
    title: 'Resolution',
    help: 'Above 1 gives more and smaller communities, and below 1 fewer and larger ones.',
  }),
  weighted: parameter(z.boolean().default(false), {
    title: 'Use weights',
    help: 'A heavier edge binds more. Without a column of weights, each row weighs 1. Repeats add up, and no weight may be negative.',
  }),
  iterations: parameter(z.int().min(1).max(100).default(2), {
    title: 'Iterations',
    help: 'Each starts from the communities of the last, and finds slightly better ones.',
    advanced: true,
  }),
  seed: seedParameter,
});

const result = z.object({
  /** A vertex that is alone counts as one. */
  communities: z.int(),
  /** At the run's resolution. */
  modularity: z.number(),
  /** The share of the edges, or of their weight, that lies within communities. */
  inside: z.number(),
  alone: z.int(),
  vertices: z.int(),
  largest: z.array(community),
  ties: z.array(tie),
});

export type Run = Runner<typeof parameters, typeof result>;
export type Finished = FinishedRun<typeof parameters, typeof result>;

const modularity = scoreMetric('modularity', 'Modularity', 'higher');

function communityTable({ result: { largest, communities, alone } }: Finished): ResultTable {
  const isMarked = largest.some(({ marks }) => marks.length > 0);
  const rows = largest.map((one) => {
    const { marks, ...rest } = one;
    return {
      ...rest,
      leaders: leaderNames(one, 3),
      ...(isMarked && { marks: marks.map(describeMark).join('; ') }),
    };
  });
  const table = tableOf('largest', 'Communities', rows, {
    density: { type: 'number', format: (cell) => formatScore(Number(cell)) },
    inside: { type: 'number', format: (cell) => formatWholePercent(Number(cell)) },
    leaders: { heading: 'Leading members' },
    marks: { heading: 'Marked by' },
  });
  const cut = largest.length < communities - alone ? ` These are the ${largest.length} largest.` : '';
  return {
    ...table,
    mostPrinted: 10,
    note: `Inside is the share of the members’ ties that stay within the community.${cut}`,
  };
}

function tieTable({ result: { ties } }: Finished): ResultTable {
  const table = tableOf('ties', 'Ties between communities', ties, {
    from: { heading: 'Community' },
    to: { heading: 'With' },
    ratio: { heading: 'Against chance', type: 'number', format: (cell) => formatRatio(Number(cell)) },
  });
  return {
    ...table,
    mostPrinted: 5,
    note: 'At 1×, two communities are as tied as their degrees alone would make them.',
  };
}

export const communities = defineSpec({
  name: 'communities',
  label: 'Communities',
  summary: 'Find the groups of vertices that are closely tied to each other',
  datasetKind: 'graph',
  question: 'structure',
  order: 72,
  parameters,
  result,
  obstacle: missingWeights,
  title: ({ resolution, weighted }) =>
    phrase('Leiden communities', resolution !== 1 && `resolution ${resolution}`, weighted && 'weighted'),
  headline: ({ result }) => `${formatCount(result.communities)} found`,
  metrics: { headline: modularity, all: [modularity, countMetric('communities', 'Communities'), timeMetric] },
  figures: ({ parameters: { weighted }, result }) => [
    {
      label: 'Communities',
      value: formatCount(result.communities),
      ...(result.alone > 0 && { note: `${formatCount(result.alone)} of a single vertex` }),
    },
    {
      label: 'Modularity',
      value: formatDecimal(result.modularity),
      note: `${formatPercent(result.inside)} of the ${weighted ? 'weight is' : 'edges are'} within communities`,
    },
    ...result.largest.slice(0, 1).map(({ vertices }) => ({
      label: 'Largest community',
      value: formatCount(vertices),
      note: `${formatPercent(vertices / result.vertices)} of the vertices`,
    })),
  ],
  tables: (run) => [communityTable(run), tieTable(run)].filter(({ rows }) => rows.length > 0),
  charts: ({ result: { largest } }) => [
    largest.length < 2
      ? undefined
      : {
          title: 'Largest communities',
          caption: 'Each is named after its leading member.',
          option: namedBars(largest.slice(0, MOST_BARS), {
            axes: ['Community', 'Vertices'],
            nameOf: (one) => `${one.community} · ${leaderNames(one, 1)}`,
            parts: { Vertices: ({ vertices }) => vertices },
          }),
        },
  ],
  warnings({ parameters: { resolution }, result: { modularity, largest } }) {
    if (largest.length === 0)
      return ['Every vertex is alone: the graph has no edges, or the resolution is too high for it.'];
    return resolution === 1 && modularity < WEAK_MODULARITY
      ? [
          'The communities are weak. A graph whose edges fall at random can have this much modularity, so read little into them.',
        ]
      : [];
  },
  outputs: () => [partitionOutput('community', 'Community')],
  // A device without room leaves the work to the host, so nothing is needed there.
  estimate(question, { backend, capacityBytes }) {
    const { vertices, edges } = question.dataset.summary as { vertices: number; edges: number };
    const bytesPerEdge = (backend === 'cuda' ? 76 : 48) + (question.parameters.weighted ? 16 : 0);
    const need = onHost(question);
    const whole = Math.min(bytesPerEdge * edges + 128 * vertices + 100_000, capacityBytes);
    return backend === 'webgpu' ? need : { ...need, whole };
  },
  run: () => import('./run.ts'),
});
