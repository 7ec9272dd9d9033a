import { z } from 'zod';
import { seedParameter } from '../../../../common/parameters/descriptor.ts';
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
} from '../../time/parameters.ts';

const parameters = withSplitRules(
  z.strictObject({
    halfLife: halfLifeParameter('trend', 'Half-life', 'a row'),
    ...listParameters,
    ...splitParameters,
    merge: mergeParameter('sum'),
    seed: seedParameter,
  }),
);

export type ModelParameters = z.output<typeof parameters>;

export const trending = defineModel({
  name: 'trending',
  label: 'Trending',
  summary: 'Rank items by how much they were chosen lately, the same for everyone',
  order: 47,
  parameters,
  result: implicitResultSchema.extend(timeFields),
  title: ({ top }) => `Top ${top} by recent popularity`,
  defaultsFor: splitByTime,
  obstacle: ({ name, hasTime }) =>
    hasTime
      ? undefined
      : `Trending needs a time column, and ${name} has none. Most popular works without one.`,
  estimate: (question) => estimateRanking(question, timeBytes(question, false)),
  model: {
    task: 'ranking',
    ignoresValues: true,
    hasSimilar: true,
    isBaseline: true,
    unexplained: 'A score counts the item’s rows, the recent ones most, and so is the same for everyone.',
    remark: describeHalfLives,
    search: ({ isByTime, entries }) =>
      isByTime ? [{ ladders: { halfLife: { times: 2 } }, isOnHost: true, work: () => 2e-8 * entries }] : [],
    code: () => import('./run.ts'),
  },
});
