import { z } from 'zod';
import { parameter, seedParameter } from '../../../../common/parameters/descriptor.ts';
import type { RunRecord } from '../../../../common/run.ts';
import { implicitResultSchema } from '../../evaluate/results.ts';
import { defineModel } from '../../model-spec.ts';
import { estimateRanking } from '../../split/memory.ts';
import { listParameters, mergeParameter, splitParameters, withSplitRules } from '../../split/parameters.ts';
import {
  describeHalfLives,
  halfLifeParameter,
  splitByTime,
  timeBytes,
  timeFields,
  timeObstacle,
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

function remark(run: RunRecord): string | undefined {
  const isUntested = !!run.result?.testRows && !run.result.repeatRows;
  return isUntested
    ? 'No test row repeats an item that its user had, so the figures say nothing of repeats. Split by time, or test on a later file.'
    : describeHalfLives(run);
}

export const repeat = defineModel({
  name: 'repeat',
  label: 'Repeat',
  summary: 'Rank a user’s own items by how often and how lately they chose them',
  order: 46,
  parameters,
  result: implicitResultSchema.extend(timeFields),
  defaultsFor: (dataset, given) => ({ includeSeen: true, ...splitByTime(dataset, given) }),
  title: ({ top }) => `Top ${top} to choose again`,
  obstacle(dataset, given) {
    if (!given.includeSeen)
      return 'Repeat lists a user’s own items, so it must include seen items. Trending lists new ones.';
    return (given.halfLife ?? given.trendHalfLife) ? timeObstacle(dataset, 'A half-life') : undefined;
  },
  estimate: (question) => estimateRanking(question, timeBytes(question, true)),
  model: {
    task: 'ranking',
    ignoresValues: true,
    hasSimilar: true,
    base: 'Its trend',
    remark,
    search: ({ includeSeen, entries }) =>
      includeSeen
        ? [
            {
              ladders: { halfLife: { times: 2 }, trendWeight: { times: 2 }, trendHalfLife: { times: 2 } },
              isOnHost: true,
              work: () => 2e-7 * entries,
            },
          ]
        : [],
    code: () => import('./run.ts'),
  },
});
