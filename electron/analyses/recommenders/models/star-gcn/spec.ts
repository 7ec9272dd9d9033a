import { z } from 'zod';
import { parameter } from '../../../../common/parameters/descriptor.ts';
import { defineSpec, type Runner } from '../../../spec.ts';
import { explicitResultSchema } from '../../evaluate/results.ts';
import { MAX_FACTORS, mergeParameter } from '../../least-squares/parameters.ts';
import { estimateGnn } from '../../networks/memory.ts';
import {
  aggregators,
  batches,
  epochFields,
  fanOut,
  pace,
  patience,
  size,
  stepParameters,
  stopping,
} from '../../networks/parameters.ts';
import { ratingsObstacle, splitObstacle, withSplitRules } from '../../split/parameters.ts';
import { taskSpec } from '../../task-spec.ts';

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
    ...stopping,
    patience: patience(40),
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

export type Run = Runner<typeof parameters, typeof result>;

export const starGcn = defineSpec({
  name: 'star-gcn',
  label: 'STAR-GCN',
  summary: 'Predict ratings with a graph neural network',
  datasetKind: 'ratings',
  order: 30,
  parameters,
  result,
  obstacle: (dataset, parameters) =>
    ratingsObstacle(dataset, 'LightGCN') ?? splitObstacle(dataset, parameters),
  ...taskSpec('rating'),
  variantOf: { command: 'gnn', flag: '--model' },
  title: ({ aggregator }) => `Ratings by ${aggregator} of neighbours`,
  estimate: estimateGnn,
  run: () => import('./run.ts'),
});
