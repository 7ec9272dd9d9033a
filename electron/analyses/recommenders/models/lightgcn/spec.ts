import { z } from 'zod';
import { parameter } from '../../../../common/parameters/descriptor.ts';
import { implicitResultSchema } from '../../evaluate/results.ts';
import type { DatasetRecord } from '../../../../common/dataset.ts';
import { MAX_FACTORS } from '../../least-squares/parameters.ts';
import { defineModel } from '../../model-spec.ts';
import { estimateNetwork, type NetworkBytes } from '../../networks/memory.ts';
import { batches, epochFields, fanOut, pace, size, stepParameters } from '../../networks/parameters.ts';
import {
  splitParameters,
  stoppingParameters,
  mergeParameter,
  listParameters,
  withSplitRules,
} from '../../split/parameters.ts';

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
    ...splitParameters,
    ...stoppingParameters('epoch', true, 20),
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

export type ModelParameters = z.output<typeof parameters>;

function bytesOf({ factors, layers, negatives }: ModelParameters): NetworkBytes {
  const row = 4 * factors;
  const node = (layers + 3) * row;
  return {
    layers,
    levels: 1,
    embedding: row,
    source: row,
    target: 3 * row,
    edge: 4,
    node,
    pairs: negatives + 1,
  };
}

export const lightGcn = defineModel({
  name: 'lightgcn',
  label: 'LightGCN',
  summary: 'Rank items by spreading embeddings over the graph of plays, clicks or purchases',
  order: 40,
  parameters,
  result,
  defaultsFor: (dataset) => ({ lambda: lightLambda(dataset) }),
  variantOf: { command: 'gnn', flag: '--model' },
  title: ({ top, layers }) => `Top ${top} from ${layers}-hop embeddings`,
  estimate: (question, device) => estimateNetwork(question, device, bytesOf(question.parameters)),
  model: {
    task: 'ranking',
    ignoresValues: true,
    round: 'epoch',
    readsValidation: true,
    remainder: 'The user’s own embedding',
    hasSimilar: true,
    hasVectors: true,
    // It knows nothing of time, and so adds too little to the models that do.
    search: ({ users, items, entries, isByTime }) =>
      isByTime ? [] : [{ work: () => 6e-5 * entries + 1e-4 * (users + items) }],
    code: () => import('./run.ts'),
  },
});
