import { z } from 'zod';
import { parameter, seedParameter } from '../../../../common/parameters/descriptor.ts';
import { implicitResultSchema } from '../../evaluate/results.ts';
import { defineModel } from '../../model-spec.ts';
import { estimateRanking } from '../../split/memory.ts';
import { listParameters, mergeParameter, splitParameters, withSplitRules } from '../../split/parameters.ts';
import {
  describeHalfLives,
  halfLifeParameter,
  timeBytes,
  timeFields,
  trendHalfLife,
} from '../../time/parameters.ts';

const parameters = withSplitRules(
  z.strictObject({
    halfLife: halfLifeParameter('own', 'Half-life', 'one of a user’s own rows'),
    trendWeight: parameter(z.number().min(0).max(1000).default(1), {
      title: 'Weight of the trend',
      help: 'The item that is trending most gains as much as this many new rows of the user’s own, and the others in proportion.',
    }),
    trendHalfLife,
    ...listParameters,
    ...splitParameters,
    merge: mergeParameter('sum'),
    seed: seedParameter,
  }),
);

export type ModelParameters = z.output<typeof parameters>;

export const repeat = defineModel({
  name: 'repeat',
  label: 'Repeat',
  summary: 'Rank a user’s own items by how often and how lately they chose them',
  order: 46,
  parameters,
  result: implicitResultSchema.extend(timeFields),
  defaultsFor: () => ({ includeSeen: true }),
  title: ({ top }) => `Top ${top} to choose again`,
  obstacle: (_, { includeSeen }) =>
    includeSeen
      ? undefined
      : 'Repeat lists a user’s own items, so it must include seen items. Trending lists new ones.',
  estimate: (question) => estimateRanking(question, timeBytes(question, true)),
  model: {
    task: 'ranking',
    ignoresValues: true,
    remark: describeHalfLives,
    search: ({ includeSeen, entries }) =>
      includeSeen
        ? [
            {
              ladders: { halfLife: { times: 2 }, trendWeight: { times: 2 }, trendHalfLife: { times: 2 } },
              work: () => 2e-7 * entries,
            },
          ]
        : [],
    code: () => import('./run.ts'),
  },
});
