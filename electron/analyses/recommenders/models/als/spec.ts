import { z } from 'zod';
import { parameter } from '../../../../common/parameters/descriptor.ts';
import { explicitResultSchema } from '../../evaluate/results.ts';
import { estimateAls } from '../../least-squares/memory.ts';
import {
  alsWork,
  locationLambda,
  mllibRules,
  ridgeExponentParameter,
  ridgeSchema,
  sizeParameters,
  solverParameters,
  startParameters,
  TYPICAL_LAMBDA,
  leastSquaresTraits,
} from '../../least-squares/parameters.ts';
import { defineModel } from '../../model-spec.ts';
import {
  stoppingParameters,
  splitParameters,
  withSplitRules,
  mergeParameter,
} from '../../split/parameters.ts';

const parameters = withSplitRules(
  z.strictObject({
    ...sizeParameters(32, TYPICAL_LAMBDA.ratings),
    biases: parameter(z.boolean().default(true), {
      title: 'Biases',
      help: 'Learns how high each user rates, and how well each item is rated, apart from the factors.',
    }),
    ...splitParameters,
    ...stoppingParameters('iteration', false, 3),
    ridgeExponent: ridgeExponentParameter(
      '0.5 when λ is chosen from the data and there are biases, and otherwise 1',
    ),
    biasLambda: parameter(z.number().min(0).max(1e9).optional(), {
      title: 'Bias regularisation',
      help: 'Shrinks each bias as if it had this many more ratings at the mean. By default it is 3 when λ is chosen from the data, and otherwise a bias is pulled as the factors are.',
      onlyWhen: { biases: true },
      advanced: true,
      fromData: true,
    }),
    ...solverParameters,
    merge: mergeParameter('last'),
    ...startParameters,
  }),
);

const result = explicitResultSchema.extend(ridgeSchema.partial().shape);

export type ModelParameters = z.output<typeof parameters>;

export const als = defineModel({
  name: 'als',
  label: 'ALS',
  summary: 'Predict ratings by alternating least squares',
  order: 10,
  parameters,
  result,
  defaultsFor: locationLambda(TYPICAL_LAMBDA.ratings),
  title: ({ factors }) => `Ratings from ${factors} factors`,
  estimate: estimateAls,
  sparkRules: mllibRules,
  model: {
    ...leastSquaresTraits,
    task: 'rating',
    withoutRatings: 'Implicit ALS',
    search: (data) => [
      {
        ladders: {
          ridgeExponent: [0, 0.25, 0.5, 0.75, 1],
          biasLambda: { times: 2 },
          lambda: { times: 1.25 },
        },
        work: (given) => alsWork(data, given, false),
      },
    ],
    code: () => import('./run.ts'),
  },
});
