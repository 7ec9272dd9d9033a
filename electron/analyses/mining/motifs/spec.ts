import { z } from 'zod';
import { listedCount } from '../../../common/charts/log-scale.ts';
import { phrase, totalCount } from '../../../common/format.ts';
import { parameter, seedParameter } from '../../../common/parameters/descriptor.ts';
import { tableOf } from '../../../common/project/result-tables.ts';
import { countMetric, reporting } from '../../experiments/metrics.ts';
import { defineSpec, type Runner } from '../../spec.ts';
import { censusCharts } from '../census-charts.ts';
import { chanceColumns, randomGraphsParameter } from '../chance.ts';
import { counting } from '../memory.ts';
import { IGNORES_DIRECTION, motifCensus, motifSchema } from './motif.ts';

const VERTEX_NAMES = 'abcde';

const parameters = z.strictObject({
  size: parameter(z.int().min(3).max(5).default(4), {
    title: 'Size',
    help: 'Vertices in a motif. There are 2 motifs of three vertices, 6 of four and 21 of five.',
  }),
  randomGraphs: randomGraphsParameter('each motif', 'its degree'),
  seed: seedParameter,
});

const result = z.object({
  /** Sparsest first, zeros included. */
  motifs: z.array(motifSchema),
  /** The graph is directed, which the census ignored. */
  hasArcs: z.literal(true).optional(),
});

export type Run = Runner<typeof parameters, typeof result>;

function occurrences({ motifs }: Record<string, unknown>): string {
  return totalCount((motifs as { count: string }[]).map(({ count }) => count));
}

export const motifs = defineSpec({
  name: 'motifs',
  label: 'Motif census',
  summary: 'Count every connected shape of 3, 4 or 5 vertices',
  datasetKind: 'graph',
  question: 'patterns',
  order: 55,
  parameters,
  result,
  title: ({ size, randomGraphs }) => phrase(`Motifs of ${size} vertices`, randomGraphs && 'with z-scores'),
  headline: ({ result }) => `${listedCount(occurrences(result))} found`,
  metrics: reporting(countMetric('occurrences', 'Occurrences', occurrences)),
  figures: () => [],
  tables({ parameters: { randomGraphs }, result }) {
    const rows = result.motifs.map(({ name, edges, ...figures }) => ({
      motif: name,
      pattern: edges.map(([a, b]) => `${VERTEX_NAMES[a]}-${VERTEX_NAMES[b]}`).join(', '),
      ...figures,
    }));
    const against = `\nMean, deviation and z are against ${randomGraphs} random graphs with the same degrees.`;
    return [
      {
        ...tableOf('motifs', 'Motifs', rows, chanceColumns),
        note: `Counts are induced: each is the number of vertex sets with exactly these edges.${randomGraphs ? against : ''}`,
      },
    ];
  },
  charts: (run) => censusCharts(motifCensus(run)),
  warnings: ({ result }) => (result.hasArcs ? [`${IGNORES_DIRECTION} Its command is "weft triads".`] : []),
  estimate: ({ dataset, parameters: { size } }, device) => counting(dataset, size, size === 3, device),
  sparkRules: ({ randomGraphs }) => [
    [randomGraphs, 'Spark makes no random graphs.', { randomGraphs: undefined }],
  ],
  run: () => import('./run.ts'),
});
