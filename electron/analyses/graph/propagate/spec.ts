import { z } from 'zod';
import { defaultLabelAttribute, missingVertexLabel } from '../../../common/datasets/label-attributes.ts';
import { formatCount, formatPercent, formatQuantity, phrase } from '../../../common/format.ts';
import { labelOutput, scoreOutput } from '../../../common/graphs/vertex-columns.ts';
import { parameter, seedParameter } from '../../../common/parameters/descriptor.ts';
import { tableOf } from '../../../common/project/result-tables.ts';
import { reporting, scoreMetric } from '../../experiments/metrics.ts';
import { defineSpec, type FinishedRun, type Runner } from '../../spec.ts';
import { propagating } from '../memory.ts';
import { convergenceChart } from '../solver/chart.ts';
import { convergence, limits, missingWeights, weighted } from '../solver/parameters.ts';
import { MOST_SCORED_LABELS } from './labels.ts';
import { namedBars } from '../../../common/charts/category-bars.ts';
import type { ChartSpec } from '../../../common/charts/chart.ts';

const MOST_BARS = 10;

const parameters = z.strictObject({
  label: parameter(z.string().optional(), {
    title: 'Vertex label',
    help: 'The vertex attribute that holds the known labels. By default, the one that the graph was imported with.',
    refersTo: 'vertex-attribute',
  }),
  holdOut: parameter(z.number().min(0).lt(1).default(0), {
    title: 'Share held out',
    help: 'Hides this share of the known labels, and reports how many of them are predicted rightly.',
  }),
  weighted,
  unknown: parameter(z.string().optional(), {
    title: 'Unknown label',
    help: 'A value of the attribute that stands for no label, such as -1. By default, "?", "unknown" and the like do, and an empty cell always does.',
    advanced: true,
  }),
  seed: seedParameter,
  ...limits(),
});

const result = z.object({
  /** Vertices whose label was held fixed. */
  known: z.int(),
  predicted: z.int(),
  /** Vertices that no path joins to a known label. They get none. */
  unreached: z.int(),
  heldOut: z.int(),
  /** The share of the held-out vertices that got their own label; null without any. */
  accuracy: z.number().nullable(),
  /** The share of them that have the commonest known label. */
  baselineAccuracy: z.number().nullable(),
  /** The attribute that was read. */
  attribute: z.string(),
  labelCount: z.int(),
  ...convergence,
  /** The commonest among the known first, and 1,000 at most. */
  labels: z.array(z.object({ label: z.string(), known: z.int(), predicted: z.int() })),
});

export type Run = Runner<typeof parameters, typeof result>;
export type Finished = FinishedRun<typeof parameters, typeof result>;

function labelCountsChart({ result: { labels, labelCount, attribute } }: Finished): ChartSpec {
  return {
    title: 'Vertices by label',
    caption:
      labelCount > MOST_BARS
        ? `The ${MOST_BARS} commonest of the ${formatCount(labelCount)} values of “${attribute}”.`
        : `The values of “${attribute}”, as known and as spread.`,
    option: namedBars(labels.slice(0, MOST_BARS), {
      axes: ['Label', 'Vertices'],
      nameOf: ({ label }) => label,
      parts: { Known: ({ known }) => known, Predicted: ({ predicted }) => predicted },
    }),
  };
}

export const labelPropagation = defineSpec({
  name: 'propagate',
  label: 'Label propagation',
  summary: 'Predict missing labels from the labelled vertices',
  datasetKind: 'graph',
  question: 'relations',
  order: 90,
  parameters,
  result,
  defaultsFor: (dataset) => ({ label: defaultLabelAttribute(dataset, 'vertices') }),
  obstacle: (dataset, parameters) =>
    missingVertexLabel(dataset, parameters.label) ?? missingWeights(dataset, parameters),
  title: ({ label, holdOut, weighted }) =>
    phrase(
      `Spread of ${label ?? 'labels'}`,
      holdOut > 0 && `${Number((100 * holdOut).toPrecision(3))}% held out`,
      weighted && 'weighted',
    ),
  headline({ result: { converged, accuracy, predicted } }) {
    if (!converged) return 'not converged';
    return accuracy === null ? `${formatCount(predicted)} new` : formatPercent(accuracy);
  },
  metrics: reporting(scoreMetric('accuracy', 'Held-out accuracy', 'higher')),
  figures: ({ result: { known, predicted, unreached, heldOut, accuracy, baselineAccuracy, labelCount } }) => [
    ...(accuracy === null
      ? []
      : [
          { label: 'Accuracy', value: formatPercent(accuracy), note: `on ${formatCount(heldOut)} held out` },
          { label: 'Baseline', value: formatPercent(baselineAccuracy!), note: 'the commonest label' },
        ]),
    { label: 'Known', value: formatCount(known), note: `with ${formatQuantity(labelCount, 'label')}` },
    { label: 'Predicted', value: formatCount(predicted) },
    { label: 'Unreached', value: formatCount(unreached), note: 'no path to a label' },
  ],
  tables: ({ result }) => [{ ...tableOf('labels', 'Labels', result.labels), mostPrinted: 20 }],
  charts: (run) => [labelCountsChart(run), run.result.predicted > 0 ? convergenceChart(run) : undefined],
  liveCharts: (run) => [convergenceChart(run)],
  warnings: ({ result }) => result.notices,
  nextRun: ({ result: { predicted, unreached } }) =>
    predicted + unreached === 0 ? { label: 'Hold out half', parameters: { holdOut: 0.5 } } : undefined,
  outputs: ({ result: { attribute, labels, labelCount } }) => [
    labelOutput('label', 'Propagated label', attribute),
    scoreOutput('confidence', 'Confidence', 'float32'),
    { ...labelOutput('known-label', 'Known label', attribute), minor: true },
    ...(labelCount > MOST_SCORED_LABELS ? [] : labels).map(({ label }, place) => ({
      ...scoreOutput('label-scores', `Score of ${label}`, 'float32', place),
      minor: true,
    })),
  ],
  // How many labels there are is not known before the run, so this is the most that it can take.
  estimate: propagating,
  run: () => import('./run.ts'),
});
