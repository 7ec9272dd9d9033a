import { z } from 'zod';
import { phrase } from '../../../../common/format.ts';
import { parameter } from '../../../../common/parameters/descriptor.ts';
import { implicitResultSchema } from '../../evaluate/results.ts';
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
import { expectedSizes } from '../../split/memory.ts';
import {
  describeHalfLives,
  recencyDefaults,
  recencyObstacle,
  recencyParameters,
  recencySearch,
  recencyTitle,
  timeBytes,
  timeFields,
} from '../../time/parameters.ts';
import {
  stoppingParameters,
  listParameters,
  splitParameters,
  withSplitRules,
  mergeParameter,
} from '../../split/parameters.ts';

/** With fewer, a longer training is soon done. */
const AMPLE_ROWS = 1_000_000;

const parameters = withSplitRules(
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
    ...recencyParameters,
    ...splitParameters,
    ...stoppingParameters('iteration', false, 3),
    ridgeExponent: ridgeExponentParameter('up to 0.5 when λ is chosen from the data, and otherwise 0'),
    ...solverParameters,
    merge: mergeParameter('sum'),
    ...startParameters,
  }),
);

const result = implicitResultSchema.extend({ ...ridgeSchema.partial().shape, ...timeFields });

export type ModelParameters = z.output<typeof parameters>;

export const implicitAls = defineModel({
  name: 'implicit-als',
  label: 'Implicit ALS',
  summary: 'Rank items from plays, clicks or purchases',
  order: 20,
  parameters,
  result,
  defaultsFor: (dataset, given) => ({
    ...locationLambda(TYPICAL_LAMBDA.ranking)(dataset),
    ...recencyDefaults(dataset, given),
  }),
  variantOf: { command: 'als', flag: '--implicit' },
  title: (given) => phrase(`Top ${given.top} from ${given.factors} factors`, recencyTitle(given)),
  obstacle: recencyObstacle,
  estimate(question, device) {
    const { factors, recency, trend } = question.parameters;
    const { users, items, train } = expectedSizes(question);
    const need = estimateAls(question, device);
    // The served users, with the ratings that they are solved from, and the boosted items.
    const [tables, ratings] = [
      4 * factors * (Number(recency < 1) * users + Number(trend > 0) * items),
      recency < 1 ? 8 * (train + users) : 0,
    ];
    const host = need.host + ratings + (question.dataset.hasTime ? timeBytes(question, recency < 1) : 0);
    return { ...need, whole: need.whole + tables + ratings, least: need.least + tables, host };
  },
  sparkRules: mllibRules,
  model: {
    ...leastSquaresTraits,
    task: 'ranking',
    remark: describeHalfLives,
    search: (data) => [
      {
        start: { iterations: 8, ...recencySearch(data).start },
        ladders: {
          ridgeExponent: [0, 0.25, 0.5, 0.75],
          alpha: { times: 2 },
          lambda: { times: 1.5 },
          ...recencySearch(data).ladders,
          factors: [64, 128],
        },
        leastRounds: 3,
        // With more rows to learn from it can use more factors, and λ removes any that it cannot.
        final: ({ factors }) => (data.entries < AMPLE_ROWS ? { iterations: 15, factors: 2 * factors } : {}),
        work: (given) => alsWork(data, given, true),
      },
    ],
    code: () => import('./run.ts'),
  },
});
