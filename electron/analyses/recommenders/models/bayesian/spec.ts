import { z } from 'zod';
import { MAX_DRAWN_FACTORS } from '../../../../common/backend/gibbs-ops.ts';
import { formatQuantity } from '../../../../common/format.ts';
import type { MemoryDevice, MemoryNeed, MemoryQuestion } from '../../../../common/memory/need.ts';
import { parameter, seedParameter } from '../../../../common/parameters/descriptor.ts';
import type { RunRecord } from '../../../../common/run.ts';
import { explicitResultSchema } from '../../evaluate/results.ts';
import { defineModel } from '../../model-spec.ts';
import { expectedSizes, splitHostBytes } from '../../split/memory.ts';
import { mergeParameter, splitParameters, withSplitRules } from '../../split/parameters.ts';

/** The mean of many draws has more factors than any one of them. Further ones gain under 0.0003 of RMSE. */
export const EXTRA_FACTORS = 16;

/** With fewer, more factors gain nothing, and more draws are cheap. */
const AMPLE_RATINGS = 500_000;

const MANY_RATINGS = 1e6;

const parameters = withSplitRules(
  z.strictObject({
    factors: parameter(z.int().min(1).max(MAX_DRAWN_FACTORS).default(16), {
      title: 'Factors',
      help: 'Numbers that describe each user and each item in a draw. By default 16, or 32 from a million ratings on.',
    }),
    iterations: parameter(z.int().min(1).max(10_000).default(30), {
      title: 'Iterations',
      help: 'Each one adds its draws to the average. More never overfit, and gain less and less.',
    }),
    ratedSets: parameter(z.boolean().default(true), {
      title: 'Use who rated what',
      help: 'Which items a user chose to rate says something of their taste, and who rated an item says something of it.',
    }),
    attributes: parameter(z.boolean().default(true), {
      title: 'Use attributes',
      help: 'Learns from the side tables of the users and the items, which also gives an item without ratings a score of its own.',
    }),
    ...splitParameters,
    draws: parameter(z.int().min(1).max(100).default(10), {
      title: 'Draws an iteration',
      help: 'A draw samples every user, then every item.',
      advanced: true,
    }),
    merge: mergeParameter('last'),
    seed: seedParameter,
  }),
);

const result = explicitResultSchema.extend({
  /** What is predicted for an unknown user and an unknown item. */
  intercept: z.number(),
  /** The attributes that it learnt from. */
  usedAttributes: z.object({ users: z.array(z.string()), items: z.array(z.string()) }),
});

export type ModelParameters = z.output<typeof parameters>;

function estimate(question: MemoryQuestion<ModelParameters>, { backend }: MemoryDevice): MemoryNeed {
  const { factors, ratedSets } = question.parameters;
  const sizes = expectedSizes(question);
  const { users, items, train, test, validation } = sizes;
  const [rows, most] = [users + items, Math.max(users, items)];
  const [line, averaged] = [4 * (factors + 4), 4 * (factors + EXTRA_FACTORS + 1)];
  const kept = rows * (3 * line + averaged + 160) + (ratedSets ? rows * line + items * (line + averaged) : 0);
  // The effects' draw on a card keeps four tables of features, and the sums of the pieces of long rows.
  const drawing = backend === 'cuda' ? (rows + 3 * most + train / 128) * line : most * (line + 48);
  // A piece of a long row, of 4,096 entries or more, leaves a triangle of sums.
  const pieces = backend === 'cuda' && most > 8192 ? (train / 4096) * 2 * (factors + 16) ** 2 : 0;
  const working = kept + Math.max(drawing, pieces, most * averaged) + 16 * test + 8 * validation + 2e6;
  const whole = backend === 'cuda' ? Math.max(working + 16 * train, 33 * train) : working + 8 * train;
  const host = splitHostBytes(question, sizes);
  return { whole, least: whole, leastFor: 'the ratings and the draws', outOfCore: false, host };
}

function remark({ parameters: { iterations, draws }, result: found }: RunRecord): string | undefined {
  const used = result.shape.usedAttributes.safeParse(found?.usedAttributes).data;
  if (!used) return undefined;
  const list = new Intl.ListFormat('en-GB');
  const sides = Object.entries(used).filter(([, names]) => names.length > 0);
  const learnt = list.format(sides.map(([side, names]) => `the ${side}’ ${list.format(names)}`));
  return `Its predictions average ${formatQuantity(Number(iterations) * Number(draws), 'draw')}.${learnt && ` It learnt from ${learnt}.`}`;
}

export const bayesian = defineModel({
  name: 'bayesian',
  label: 'Bayesian factors',
  summary: 'Predict ratings most accurately, with nothing to tune',
  order: 15,
  parameters,
  result,
  defaultsFor: ({ rows }) => (rows >= MANY_RATINGS ? { factors: 32 } : {}),
  title: ({ factors }) => `Ratings from ${factors} drawn factors`,
  estimate,
  model: {
    task: 'rating',
    withoutRatings: 'Implicit ALS',
    round: 'iteration',
    remainder: 'Averaging, and the user’s attributes',
    remark,
    hasSimilar: true,
    hasVectors: true,
    search: ({ users, items, entries }) => [
      {
        ladders: entries < AMPLE_RATINGS ? {} : { factors: [16, 32, 64] },
        leastRounds: 3,
        final: () => (entries < AMPLE_RATINGS ? { iterations: 100 } : {}),
        work: ({ iterations, draws, factors }) =>
          iterations * draws * factors * (2e-9 * entries + 2.5e-9 * factors * (users + items)),
      },
    ],
    code: () => import('./run.ts'),
  },
});
