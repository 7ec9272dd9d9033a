import { z } from 'zod';
import { parameter } from '../../../../common/parameters/descriptor.ts';
import { explicitResultSchema } from '../../evaluate/results.ts';
import { MAX_FACTORS } from '../../least-squares/parameters.ts';
import { defineModel } from '../../model-spec.ts';
import { estimateNetwork, type NetworkBytes } from '../../networks/memory.ts';
import {
  aggregators,
  batches,
  epochFields,
  fanOut,
  pace,
  size,
  stepParameters,
} from '../../networks/parameters.ts';
import {
  splitParameters,
  stoppingParameters,
  mergeParameter,
  withSplitRules,
} from '../../split/parameters.ts';

const MOST_BLOCKS = 4;

const parameters = withSplitRules(
  z.strictObject({
    aggregator: parameter(z.enum(aggregators).default('sum'), {
      title: 'Aggregator',
      help: 'How a user or an item combines its neighbours at each rating level. Max and attention take longer.',
      choices: { sum: 'Normalised sum', mean: 'Mean', max: 'Max', attention: 'Attention' },
    }),
    embedding: size(
      32,
      MAX_FACTORS,
      'Embedding size',
      'Numbers that are learned for each user and each item.',
    ),
    lambda: parameter(z.number().min(0).max(1e6).default(1.5), {
      title: 'Regularisation (λ)',
      help: 'Pulls the embeddings toward zero. Raise it when the model overfits.',
    }),
    dropout: parameter(z.number().min(0).max(0.95).default(0.3), {
      title: 'Dropout',
      help: 'The share of the embeddings’ values that a step ignores.',
      advanced: true,
    }),
    ...pace(0.01, 400),
    batches,
    fanOut: fanOut(
      '8,4',
      'Edges drawn around each node at each rating level, hop by hop: 8,4. To give each level its own, from the lowest: 2/2/4/8/8,4.',
    ),
    ...splitParameters,
    ...stoppingParameters('epoch', true, 40),
    blocks: size(
      2,
      MOST_BLOCKS,
      'Blocks',
      'Encoders and decoders in the stack. Each reads one more hop of the graph.',
      true,
    ),
    hidden: size(128, 2048, 'Hidden size', 'The width of a block’s graph convolution.', true),
    output: size(64, 2048, 'Code size', 'The width of what a block’s encoder gives its decoder.', true),
    factors: size(
      32,
      MAX_FACTORS / MOST_BLOCKS,
      'Factors a block',
      'The length of the two vectors whose inner product is a block’s rating.',
      true,
    ),
    hiddenDropout: parameter(z.number().min(0).max(0.95).default(0.2), {
      title: 'Hidden dropout',
      help: 'The share of the graph convolution’s outputs that a step ignores.',
      advanced: true,
    }),
    maskRate: parameter(z.number().min(0).max(0.95).default(0.1), {
      title: 'Mask rate',
      help: 'The share of the embeddings that a step hides and reconstructs, which teaches the network to handle new nodes.',
      advanced: true,
    }),
    reconstruction: parameter(z.number().min(0).max(1000).default(0.1), {
      title: 'Reconstruction weight',
      help: 'How much the hidden embeddings count in the loss, beside the ratings.',
      advanced: true,
    }),
    merge: mergeParameter('last'),
    ...stepParameters,
  }),
);

const result = explicitResultSchema.extend({
  ...epochFields,
  /** What is predicted for an unknown user and an unknown item: the constant of the saved factor model. */
  intercept: z.number(),
  /** Of the training ratings. */
  deviation: z.number(),
  /** A rating's level is the number of these that it is above. */
  levelBounds: z.array(z.number()),
});

export type ModelParameters = z.output<typeof parameters>;

/** The scale is not known before a run. */
const LEVELS = 5;

function bytesOf({ aggregator, embedding, hidden, output, factors, blocks }: ModelParameters): NetworkBytes {
  const pooledTables = { sum: 2, mean: 2, max: 4, attention: 5 }[aggregator];
  return {
    layers: blocks,
    levels: LEVELS,
    embedding: 4 * embedding,
    source: 16 * embedding,
    target: 4 * (pooledTables * LEVELS * embedding + 3 * hidden + 3 * output + 3 * embedding + factors),
    edge: aggregator === 'attention' ? 16 : 8,
    node: 4 * blocks * (2 * output + 3 * embedding + 2 * factors),
    pairs: 1,
  };
}

export const starGcn = defineModel({
  name: 'star-gcn',
  label: 'STAR-GCN',
  summary: 'Predict ratings with a graph neural network',
  order: 30,
  parameters,
  result,
  variantOf: { command: 'gnn', flag: '--model' },
  title: ({ aggregator }) => `Ratings by ${aggregator} of neighbours`,
  estimate: (question, device) => estimateNetwork(question, device, bytesOf(question.parameters)),
  model: {
    task: 'rating',
    withoutRatings: 'LightGCN',
    round: 'epoch',
    readsValidation: true,
    unexplained:
      'STAR-GCN gives no reasons: its scores come out of a network, and are not a sum over the rated items.',
    hasSimilar: true,
    hasVectors: true,
    search: ({ users, items, entries }) => [{ work: () => 1e-4 * entries + 4e-3 * (users + items) }],
    code: () => import('./run.ts'),
  },
});
