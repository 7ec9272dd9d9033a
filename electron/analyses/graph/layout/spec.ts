import { z } from 'zod';
import { formatCount, formatPercent, formatQuantity, phrase } from '../../../common/format.ts';
import { positionOutputs } from '../../../common/graphs/vertex-columns.ts';
import { parameter, seedParameter } from '../../../common/parameters/descriptor.ts';
import { reporting, scoreMetric } from '../../experiments/metrics.ts';
import { defineSpec, type Runner } from '../../spec.ts';
import { missingWeights } from '../solver/parameters.ts';

export const USUAL_STEPS = 150;

const parameters = z.strictObject({
  weighted: parameter(z.boolean().default(false), {
    title: 'Use weights',
    help: 'A heavier edge pulls harder. Without a column of weights, each row weighs 1. Repeats add up, and no weight may be negative.',
  }),
  steps: parameter(z.int().min(1).max(100_000).default(USUAL_STEPS), {
    title: 'Steps',
    help: 'How many times every vertex is moved at the end. More take longer, and change little.',
    advanced: true,
  }),
  seed: seedParameter,
});

const result = z.object({
  vertices: z.int(),
  edges: z.int(),
  /** The mean length of an edge over the mean distance between two vertices. Null without edges. */
  edgeLength: z.number().nullable(),
});

export type Run = Runner<typeof parameters, typeof result>;

export const layout = defineSpec({
  name: 'layout',
  label: 'Layout',
  summary: 'Place the vertices for a picture, with neighbours close together',
  datasetKind: 'graph',
  question: 'structure',
  order: 75,
  parameters,
  result,
  obstacle: missingWeights,
  title: ({ weighted }) => phrase('Force-directed layout', weighted && 'weighted'),
  headline: ({ result }) => formatQuantity(result.vertices, 'vertex', 'vertices'),
  metrics: reporting(scoreMetric('edgeLength', 'Edge length', 'lower')),
  figures: ({ result: { vertices, edgeLength } }) => [
    { label: 'Vertices placed', value: formatCount(vertices) },
    ...(edgeLength === null
      ? []
      : [
          {
            label: 'Edge length',
            value: formatPercent(edgeLength),
            note: 'of the mean distance between two vertices',
          },
        ]),
  ],
  tables: () => [],
  charts: () => [],
  warnings: () => [],
  outputs: () => positionOutputs('positions'),
  estimate({ dataset, parameters }) {
    const { vertices, edges } = dataset.summary as { vertices: number; edges: number };
    // The device holds one level at a time, and a coarse one has weights. The host holds them all.
    const whole = 100_000 + 17 * edges + 112 * vertices;
    const host = (parameters.weighted ? 56 : 16) * dataset.rows + 48 * edges + 200 * vertices;
    return { whole, least: whole, leastFor: 'the graph', outOfCore: false, host };
  },
  run: () => import('./run.ts'),
});
