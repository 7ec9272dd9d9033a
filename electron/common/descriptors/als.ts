import { z } from 'zod';
import { recordIdSchema } from '../project/record-id.ts';
import { parameter, seedParameter, type Descriptor } from './descriptor.ts';
import { splitParameters, withSplitRules } from './ratings-split.ts';
import { explicitResultSchema, implicitResultSchema } from './recommender-results.ts';

export const MAX_FACTORS = 512;
export const MAX_LIST_LENGTH = 1000;

const mergeRule = z.enum(['last', 'mean', 'sum']);
export type MergeRule = z.infer<typeof mergeRule>;

type Defaulted<Schema extends z.ZodType = z.ZodNumber> = z.ZodDefault<Schema>;

function sizeParameters(
  factors: number,
  lambda: number,
): Record<'factors' | 'lambda' | 'iterations', Defaulted> {
  return {
    factors: parameter(z.int().min(1).max(MAX_FACTORS).default(factors), {
      title: 'Factors',
      help: 'Numbers that describe each user and each item. More can fit finer tastes, and take longer.',
    }),
    lambda: parameter(z.number().min(0).max(1e9).default(lambda), {
      title: 'Regularisation (λ)',
      help: 'Pulls the factors toward zero. Raise it when the model overfits.',
    }),
    iterations: parameter(z.int().min(1).max(10_000).default(15), {
      title: 'Iterations',
      help: 'Each one solves every user, then every item.',
    }),
  };
}

export const topParameter = parameter(z.int().min(1).max(MAX_LIST_LENGTH).default(10), {
  title: 'List length (k)',
  help: 'How many items of each user’s list the metrics look at.',
});

export function mergeParameter(merge: MergeRule): Defaulted<typeof mergeRule> {
  return parameter(mergeRule.default(merge), {
    title: 'Repeated rows',
    help: 'What to keep when a user has more than one row for an item.',
    choices: { last: 'The last', mean: 'Their mean', sum: 'Their sum' },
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

export const als = {
  name: 'als',
  title: 'ALS',
  summary: 'Predict ratings by alternating least squares',
  datasetKind: 'ratings',
  parameters: withSplitRules(
    z.strictObject({
      ...sizeParameters(32, 0.1),
      biases: parameter(z.boolean().default(true), {
        title: 'Biases',
        help: 'Learns how high each user rates, and how well each item is rated, apart from the factors.',
      }),
      ...splitParameters,
      solver,
      ...solverParameters('last'),
      ...startParameters,
    }),
  ),
  result: explicitResultSchema,
} as const satisfies Descriptor;

export const implicitAls = {
  name: 'implicit-als',
  title: 'Implicit ALS',
  summary: 'Rank items from plays, clicks or purchases',
  datasetKind: 'ratings',
  parameters: withSplitRules(
    z.strictObject({
      ...sizeParameters(64, 30),
      top: topParameter,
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
  result: implicitResultSchema,
} as const satisfies Descriptor;
