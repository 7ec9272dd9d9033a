import { z } from 'zod';
import type { DatasetRecord } from '../../../common/dataset.ts';
import { parameter, seedParameter, type SparkRule } from '../../../common/parameters/descriptor.ts';
import { recordIdSchema } from '../../../common/project/record-id.ts';
import type { DataShape } from '../search-space.ts';

const CG_STEPS = 6;
export const MAX_FACTORS = 512;
export const TYPICAL_LAMBDA = { ratings: 0.1, ranking: 30 };

/** The regularisation that a run trained with, given or chosen. Without `biasLambda`, a bias is pulled as the factors are. */
export const ridgeSchema = z.object({
  lambda: z.number(),
  ridgeExponent: z.number(),
  biasLambda: z.number().optional(),
});
export type Ridge = z.infer<typeof ridgeSchema>;

export function sizeParameters(
  factors: number,
  typicalLambda: number,
): Record<'factors' | 'iterations', z.ZodDefault<z.ZodNumber>> & { lambda: z.ZodOptional<z.ZodNumber> } {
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

/** `byDefault` finishes the help. */
export function ridgeExponentParameter(byDefault: string): z.ZodOptional<z.ZodNumber> {
  return parameter(z.number().min(0).max(1).optional(), {
    title: 'Ridge exponent (ν)',
    help: `A user or an item with n ratings is pulled by λ × n to this power. By default it is ${byDefault}.`,
    advanced: true,
    fromData: true,
  });
}

export const solverParameters = {
  solver: parameter(z.enum(['cg', 'exact']).default('cg'), {
    title: 'Solver',
    help: 'Conjugate gradient is faster, and ends at nearly the same error.',
    choices: { cg: 'Conjugate gradient', exact: 'Exact (Cholesky)' },
    advanced: true,
  }),
  cgSteps: parameter(z.int().min(1).max(1000).default(CG_STEPS), {
    title: 'Solver steps',
    help: 'Conjugate-gradient steps for each row, starting from its last solution.',
    onlyWhen: { solver: 'cg' },
    advanced: true,
  }),
};

export const startParameters = {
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
export function locationLambda(lambda: number): (dataset: DatasetRecord) => { lambda?: number } {
  return ({ location }) => (location ? { lambda } : {});
}

/** What holds for any model that alternating least squares trains. */
export const leastSquaresTraits = {
  round: 'iteration',
  remainder: 'Left unsettled by training',
  hasSimilar: true,
  hasVectors: true,
  hasFactorErrors: true,
} as const;

/** Seconds on one core: each step of the solver passes over the entries, and an implicit one over a Gram matrix too. */
export function alsWork(
  { users, items, entries }: DataShape,
  { factors, iterations }: { factors: number; iterations: number },
  isImplicit: boolean,
): number {
  return iterations * factors * (2.5e-9 * entries + (isImplicit ? 4e-10 * factors : 2e-8) * (users + items));
}

export function mllibRules(given: Record<string, unknown>, onLocation: boolean): SparkRule[] {
  return [
    [given.biases, "MLlib's model has no biases.", { biases: false }],
    [given.lambda === 0, "MLlib's solver needs a λ above 0.", { lambda: undefined }],
    [
      given.ridgeExponent !== undefined && given.ridgeExponent !== ('alpha' in given ? 0 : 1),
      "MLlib weights λ by each row's ratings, with no exponent.",
      { ridgeExponent: undefined },
    ],
    [
      onLocation && given.includeSeen,
      'The lists of a location always leave out the seen items.',
      { includeSeen: false },
    ],
    [
      given.earlyStopping,
      'MLlib shows no model before its last iteration, so it cannot stop early.',
      { earlyStopping: false },
    ],
    [
      given.startFrom ?? given.startFactors,
      'MLlib always starts from random factors of its own.',
      { startFrom: undefined, startFactors: undefined },
    ],
    [
      given.solver === 'cg' && given.cgSteps !== CG_STEPS,
      'MLlib solves exactly, and takes no solver steps.',
      { solver: 'exact' },
    ],
    [
      onLocation && given.split !== 'random' && given.split !== 'folds',
      'A location can be split only at random or into folds.',
      { split: 'random' },
    ],
  ];
}
