import { z } from 'zod';
import { recordIdSchema } from '../record-id.ts';
import { parameter, seedParameter, type Descriptor } from './descriptor.ts';

export const MAX_FACTORS = 512;

const parameters = z.strictObject({
  factors: parameter(z.int().min(1).max(MAX_FACTORS).default(32), {
    title: 'Factors',
    help: 'Numbers that describe each user and each item. More can fit finer tastes, and take longer.',
  }),
  lambda: parameter(z.number().min(0).max(1e9).default(0.1), {
    title: 'Regularisation (λ)',
    help: 'Pulls the factors toward zero. Raise it when the test error climbs while the training error falls.',
  }),
  iterations: parameter(z.int().min(1).max(10_000).default(15), {
    title: 'Iterations',
    help: 'Each one solves every user, then every item.',
  }),
  biases: parameter(z.boolean().default(true), {
    title: 'Biases',
    help: 'Learns how high each user rates, and how well each item is rated, apart from the factors.',
  }),
  testDataset: parameter(recordIdSchema.optional(), {
    title: 'Test dataset',
    help: 'Tests on the rows of another dataset, and trains on all of this one.',
    refersTo: 'dataset',
  }),
  testFraction: parameter(z.number().min(0).max(0.9).default(0.2), {
    title: 'Test share',
    help: 'The share of the ratings held out at random for testing. With 0 there is no test.',
    onlyWhen: { testDataset: undefined },
  }),
  solver: parameter(z.enum(['cg', 'exact']).default('cg'), {
    title: 'Solver',
    help: 'Conjugate gradient is faster, and ends at nearly the same error.',
    choices: { cg: 'Conjugate gradient', exact: 'Exact (Cholesky)' },
    advanced: true,
  }),
  cgSteps: parameter(z.int().min(1).max(1000).default(6), {
    title: 'Solver steps',
    help: 'Conjugate-gradient steps for each row, starting from its last solution.',
    onlyWhen: { solver: 'cg' },
    advanced: true,
  }),
  precision: parameter(z.enum(['auto', 'float32']).default('auto'), {
    title: 'Precision',
    help: 'Automatic lets a GPU multiply in float16 where that is safe. Sums are always float32.',
    choices: { auto: 'Automatic', float32: 'Always float32' },
    advanced: true,
  }),
  merge: parameter(z.enum(['last', 'mean', 'sum']).default('last'), {
    title: 'Repeated ratings',
    help: 'What to keep when a user rated an item more than once.',
    choices: { last: 'The last', mean: 'Their mean', sum: 'Their sum' },
    advanced: true,
  }),
  startFrom: parameter(recordIdSchema.optional(), {
    title: 'Start from run',
    help: 'Goes on from the factors of an earlier run with the same number of factors.',
    refersTo: 'run',
    advanced: true,
  }),
  seed: seedParameter,
});

const errors = { trainRmse: z.number(), testRmse: z.number().nullable() };

const result = z.object({
  ...errors,
  /** Test rows whose user or item has no training rating. */
  coldRows: z.int(),
  history: z.array(z.object({ iteration: z.int(), ...errors })),
  trainRows: z.int(),
  testRows: z.int(),
  /** The training mean. */
  mean: z.number(),
  /** The lowest precision that any step multiplied in. */
  precision: z.enum(['float16', 'float32']),
});

export const als = {
  name: 'als',
  title: 'ALS',
  summary: 'Train a matrix factorisation by alternating least squares',
  datasetKind: 'ratings',
  parameters,
  result,
} as const satisfies Descriptor;
