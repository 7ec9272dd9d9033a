import { z } from 'zod';
import { parameter } from '../../../../common/parameters/descriptor.ts';
import { defineSpec, type Runner } from '../../../spec.ts';
import { implicitResultSchema } from '../../evaluate/results.ts';
import type { DatasetRecord } from '../../../../common/dataset.ts';
import { listParameters, MAX_FACTORS, mergeParameter } from '../../least-squares/parameters.ts';
import { estimateGnn } from '../../networks/memory.ts';
import {
  batches,
  epochFields,
  fanOut,
  pace,
  patience,
  size,
  stepParameters,
  stopping,
} from '../../networks/parameters.ts';
import { splitObstacle, withSplitRules } from '../../split/parameters.ts';
import { taskSpec } from '../../task-spec.ts';

/** With fewer items a user than `ampleItems`, the embeddings overfit unless λ rises. */
const LIGHT_LAMBDA = { usual: 2e-3, ampleItems: 40, most: 0.015 };

function lightLambda({ summary }: DatasetRecord): number {
  const { usual, ampleItems, most } = LIGHT_LAMBDA;
  const scarcity =
    'users' in summary && summary.ratings > 0 ? (ampleItems * summary.users) / summary.ratings : 1;
  return Number(Math.min(usual * Math.max(scarcity, 1) ** 2, most).toFixed(3));
}

const parameters = withSplitRules(
  z.strictObject({
    factors: size(64, MAX_FACTORS, 'Factors', 'Numbers that are learned for each user and each item.'),
    layers: size(2, 8, 'Layers', 'How many hops an embedding spreads.'),
    lambda: parameter(z.number().min(0).max(1000).default(LIGHT_LAMBDA.usual), {
      title: 'Regularisation (λ)',
      help: 'Pulls the embeddings of each batch toward zero. Raise it when the model overfits. By default it is 0.002, and more when users have few items.',
      fromData: true,
    }),
    ...pace(0.08, 400),
    ...listParameters,
    batches,
    fanOut: fanOut(
      '10,5',
      'Edges drawn around each node, hop by hop: 10,5. The last number stands for any further hops.',
    ),
    ...stopping,
    patience: patience(20),
    negatives: size(
      8,
      64,
      'Negative items',
      'Items that the user does not have, drawn at random to be ranked below each one that they do.',
      true,
    ),
    merge: mergeParameter('sum'),
    ...stepParameters,
  }),
);

const result = implicitResultSchema.extend(epochFields);

export type Run = Runner<typeof parameters, typeof result>;

export const lightGcn = defineSpec({
  name: 'lightgcn',
  label: 'LightGCN',
  summary: 'Rank items by spreading embeddings over the graph of plays, clicks or purchases',
  datasetKind: 'ratings',
  order: 40,
  parameters,
  result,
  defaultsFor: (dataset) => ({ lambda: lightLambda(dataset) }),
  obstacle: splitObstacle,
  ...taskSpec('ranking'),
  variantOf: { command: 'gnn', flag: '--model' },
  title: ({ top, layers }) => `Top ${top} from ${layers}-hop embeddings`,
  estimate: estimateGnn,
  run: () => import('./run.ts'),
});
