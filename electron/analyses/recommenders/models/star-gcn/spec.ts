import { z } from 'zod';
import type { DatasetRecord } from '../../../../common/dataset.ts';
import { parseFanOut } from '../../networks/fan-out.ts';
import { MAX_FACTORS, listParameters, mergeParameter } from '../als/spec.ts';
import { parameter, seedParameter, type Descriptor } from '../../../../common/parameters/descriptor.ts';
import { ratingsObstacle, splitObstacle, splitParameters, withSplitRules } from '../../split/parameters.ts';
import { explicitResultSchema, implicitResultSchema } from '../../evaluate/results.ts';

export const aggregators = ['sum', 'mean', 'max', 'attention'] as const;
export type Aggregator = (typeof aggregators)[number];

const MOST_BLOCKS = 4;

type Defaulted<Schema extends z.ZodType = z.ZodNumber> = z.ZodDefault<Schema>;

function size(units: number, most: number, title: string, help: string, advanced?: boolean): Defaulted {
  return parameter(z.int().min(1).max(most).default(units), { title, help, advanced });
}

function pace(learningRate: number, epochs: number): Record<'learningRate' | 'epochs', Defaulted> {
  return {
    learningRate: parameter(z.number().positive().max(10).default(learningRate), {
      title: 'Learning rate',
      help: 'The size of Adam’s steps. Lower it if the curves are jagged, and raise it if they fall slowly.',
    }),
    epochs: size(epochs, 10_000, 'Epochs', 'The most passes over the training rows.'),
  };
}

const batches = parameter(z.enum(['full', 'sampled']).default('full'), {
  title: 'Train on',
  help: 'The full graph is the faster while it fits in memory. A mini-batch reads only a sample of the edges around its own rows.',
  choices: { full: 'The full graph', sampled: 'Sampled mini-batches' },
});

function fanOut(edges: string, help: string): Defaulted<z.ZodString> {
  const text = z
    .string()
    .refine(parseFanOut, 'must be numbers above 0 or "all", such as 10,5 or 2/2/4/8/8,all');
  return parameter(text.default(edges), { title: 'Fan-out', help, onlyWhen: { batches: 'sampled' } });
}

const stopping = {
  ...splitParameters,
  earlyStopping: parameter(z.boolean().default(true), {
    title: 'Stop early',
    help: 'Stops when the validation part no longer improves, and keeps the best epoch.',
  }),
};

function patience(epochs: number): Defaulted {
  return parameter(z.int().min(1).max(1000).default(epochs), {
    title: 'Patience',
    help: 'Epochs without improvement before stopping.',
    onlyWhen: { earlyStopping: true },
    advanced: true,
  });
}

const stepParameters = {
  batchSize: parameter(
    z
      .int()
      .min(1)
      .max(1 << 24)
      .optional(),
    {
      title: 'Batch size',
      help: 'Rows predicted in one step, which the graph lacks for that step. By default a fifth of them, up to 131,072 on the full graph and 4,096 in a mini-batch.',
      advanced: true,
    },
  ),
  averaging: size(
    200,
    100_000,
    'Averaged steps',
    'The model is a running average of the weights over about this many steps. With 1 it is the last step’s.',
    true,
  ),
  seed: seedParameter,
};

const epochFields = { stepsPerEpoch: z.int() };

export const starGcn = {
  name: 'star-gcn',
  title: 'STAR-GCN',
  summary: 'Predict ratings with a graph neural network',
  datasetKind: 'ratings',
  parameters: withSplitRules(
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
  ),
  result: explicitResultSchema.extend({
    ...epochFields,
    /** What is predicted for an unknown user and an unknown item: the constant of the saved factor model. */
    intercept: z.number(),
    /** Of the training ratings. */
    deviation: z.number(),
    /** A rating's level is the number of these that it is above. */
    levelBounds: z.array(z.number()),
  }),
  obstacle: (dataset: DatasetRecord, parameters: object) =>
    ratingsObstacle(dataset, 'LightGCN') ?? splitObstacle(dataset, parameters),
} as const satisfies Descriptor;

/** With fewer items a user than `ampleItems`, the embeddings overfit unless λ rises. */
const LIGHT_LAMBDA = { usual: 2e-3, ampleItems: 40, most: 0.015 };

function lightLambda({ summary }: DatasetRecord): number {
  const { usual, ampleItems, most } = LIGHT_LAMBDA;
  const scarcity =
    'users' in summary && summary.ratings > 0 ? (ampleItems * summary.users) / summary.ratings : 1;
  return Number(Math.min(usual * Math.max(scarcity, 1) ** 2, most).toFixed(3));
}

export const lightGcn = {
  name: 'lightgcn',
  title: 'LightGCN',
  summary: 'Rank items by spreading embeddings over the graph of plays, clicks or purchases',
  datasetKind: 'ratings',
  parameters: withSplitRules(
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
  ),
  result: implicitResultSchema.extend(epochFields),
  defaultsFor: (dataset: DatasetRecord) => ({ lambda: lightLambda(dataset) }),
  obstacle: splitObstacle,
} as const satisfies Descriptor;
