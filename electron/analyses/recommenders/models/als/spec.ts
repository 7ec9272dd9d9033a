import { z } from 'zod';
import type { DatasetRecord } from '../../../../common/dataset.ts';
import { recordIdSchema } from '../../../../common/project/record-id.ts';
import { parameter, seedParameter, type Descriptor } from '../../../../common/parameters/descriptor.ts';
import { ratingsObstacle, splitObstacle, splitParameters, withSplitRules } from '../../split/parameters.ts';
import { explicitResultSchema, implicitResultSchema } from '../../evaluate/results.ts';

export const MAX_FACTORS = 512;
export const MAX_LIST_LENGTH = 1000;
export const TYPICAL_LAMBDA = { ratings: 0.1, ranking: 30 };

const mergeRule = z.enum(['last', 'mean', 'sum']);
export type MergeRule = z.infer<typeof mergeRule>;

/** The regularisation that a run trained with, given or chosen. Without `biasLambda`, a bias is pulled as the factors are. */
export const ridgeSchema = z.object({
  lambda: z.number(),
  ridgeExponent: z.number(),
  biasLambda: z.number().optional(),
});
export type Ridge = z.infer<typeof ridgeSchema>;

type Defaulted<Schema extends z.ZodType = z.ZodNumber> = z.ZodDefault<Schema>;

function sizeParameters(
  factors: number,
  typicalLambda: number,
): {
  factors: Defaulted;
  lambda: z.ZodOptional<z.ZodNumber>;
  iterations: Defaulted;
} {
  return {
    factors: parameter(z.int().min(1).max(MAX_FACTORS).default(factors), {
      title: 'Factors',
      help: 'Numbers that describe each user and each item. More can fit finer tastes, and take longer.',
    }),
    lambda: parameter(z.number().min(0).max(1e9).optional(), {
      title: 'Regularisation (λ)',
      help: 'Pulls the factors toward zero. Raise it when the model overfits. By default it is chosen from the training rows.',
      fromData: true,
      typical: typicalLambda,
    }),
    iterations: parameter(z.int().min(1).max(10_000).default(15), {
      title: 'Iterations',
      help: 'Each one solves every user, then every item.',
    }),
  };
}

/** The lists that a ranking model is judged by. */
export const listParameters = {
  top: parameter(z.int().min(1).max(MAX_LIST_LENGTH).default(10), {
    title: 'List length (k)',
    help: 'How many items of each user’s list the metrics look at.',
  }),
  includeSeen: parameter(z.boolean().default(false), {
    title: 'Include seen items',
    help: 'Lets a list hold items that the user already has, and counts buying or playing one again as a hit.',
  }),
};

export function mergeParameter(merge: MergeRule): Defaulted<typeof mergeRule> {
  return parameter(mergeRule.default(merge), {
    title: 'Repeated rows',
    help: 'What to keep when a user has more than one row for an item.',
    choices: { last: 'The latest', mean: 'Their mean', sum: 'Their sum' },
    advanced: true,
  });
}

function solverParameters(merge: MergeRule): { cgSteps: Defaulted; merge: Defaulted<typeof mergeRule> } {
  return {
    cgSteps: parameter(z.int().min(1).max(1000).default(6), {
      title: 'Solver steps',
      help: 'Conjugate-gradient steps for each row, starting from its last solution.',
      onlyWhen: { solver: 'cg' },
      advanced: true,
    }),
    merge: mergeParameter(merge),
  };
}

const solver = parameter(z.enum(['cg', 'exact']).default('cg'), {
  title: 'Solver',
  help: 'Conjugate gradient is faster, and ends at nearly the same error.',
  choices: { cg: 'Conjugate gradient', exact: 'Exact (Cholesky)' },
  advanced: true,
});

const startParameters = {
  arithmetic: parameter(z.enum(['auto', 'float32']).default('auto'), {
    title: 'Arithmetic',
    help: 'Automatic lets a GPU multiply in float16 where that is safe. Sums are always float32.',
    choices: { auto: 'Automatic', float32: 'Always float32' },
    advanced: true,
  }),
  startFrom: parameter(recordIdSchema.optional(), {
    title: 'Start from run',
    help: 'Goes on from the model of an earlier run with as many factors. Users and items are matched by id.',
    refersTo: 'run',
    advanced: true,
  }),
  startFactors: parameter(z.string().min(1).optional(), {
    title: 'Start from item factors',
    help: 'A .npy file of items × factors, with the items in the order that an export of this dataset gives.',
    refersTo: 'file',
    onlyWhen: { startFrom: undefined },
    advanced: true,
  }),
  seed: seedParameter,
};

/** The rows of a location are not here to choose λ from. */
function locationLambda(lambda: number): (dataset: DatasetRecord) => { lambda?: number } {
  return ({ location }) => (location ? { lambda } : {});
}

export const als = {
  name: 'als',
  title: 'ALS',
  summary: 'Predict ratings by alternating least squares',
  datasetKind: 'ratings',
  parameters: withSplitRules(
    z.strictObject({
      ...sizeParameters(32, TYPICAL_LAMBDA.ratings),
      biases: parameter(z.boolean().default(true), {
        title: 'Biases',
        help: 'Learns how high each user rates, and how well each item is rated, apart from the factors.',
      }),
      ...splitParameters,
      ridgeExponent: parameter(z.number().min(0).max(1).optional(), {
        title: 'Ridge exponent (ν)',
        help: 'A user or an item with n ratings is pulled by λ × n to this power. By default it is 0.5 when λ is chosen from the data and there are biases, and otherwise 1.',
        advanced: true,
        fromData: true,
      }),
      biasLambda: parameter(z.number().min(0).max(1e9).optional(), {
        title: 'Bias regularisation',
        help: 'Shrinks each bias as if it had this many more ratings at the mean. By default it is 3 when λ is chosen from the data, and otherwise a bias is pulled as the factors are.',
        onlyWhen: { biases: true },
        advanced: true,
        fromData: true,
      }),
      solver,
      ...solverParameters('last'),
      ...startParameters,
    }),
  ),
  result: explicitResultSchema.extend(ridgeSchema.partial().shape),
  defaultsFor: locationLambda(TYPICAL_LAMBDA.ratings),
  obstacle: (dataset: DatasetRecord, parameters: object) =>
    ratingsObstacle(dataset, 'Implicit ALS') ?? splitObstacle(dataset, parameters),
} as const satisfies Descriptor;

export const implicitAls = {
  name: 'implicit-als',
  title: 'Implicit ALS',
  summary: 'Rank items from plays, clicks or purchases',
  datasetKind: 'ratings',
  parameters: withSplitRules(
    z.strictObject({
      ...sizeParameters(64, TYPICAL_LAMBDA.ranking),
      ...listParameters,
      alpha: parameter(z.number().min(0).max(1e6).default(1), {
        title: 'Confidence weight (α)',
        help: 'How much more an item that a user chose counts than one that they never did.',
      }),
      confidence: parameter(z.enum(['log', 'linear']).default('log'), {
        title: 'Confidence',
        help: 'The logarithm keeps a few huge counts from drowning the rest.',
        choices: { log: '1 + α ln(1 + value)', linear: '1 + α value' },
        advanced: true,
      }),
      ...splitParameters,
      solver,
      ...solverParameters('sum'),
      ...startParameters,
    }),
  ),
  result: implicitResultSchema.extend(ridgeSchema.partial().shape),
  defaultsFor: locationLambda(TYPICAL_LAMBDA.ranking),
  obstacle: splitObstacle,
} as const satisfies Descriptor;
