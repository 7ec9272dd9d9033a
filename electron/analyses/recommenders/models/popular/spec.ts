import { z } from 'zod';
import { seedParameter } from '../../../../common/parameters/descriptor.ts';
import { implicitResultSchema } from '../../evaluate/results.ts';
import { estimateRanking } from '../../split/memory.ts';
import { defineModel } from '../../model-spec.ts';
import { mergeParameter, listParameters, splitParameters, withSplitRules } from '../../split/parameters.ts';

export const popular = defineModel({
  name: 'popular',
  label: 'Most popular',
  summary: 'Rank items by how many users have them, the same for everyone',
  order: 48,
  parameters: withSplitRules(
    z.strictObject({
      ...listParameters,
      ...splitParameters,
      merge: mergeParameter('sum'),
      seed: seedParameter,
    }),
  ),
  result: implicitResultSchema,
  title: ({ top }) => `Top ${top} by popularity`,
  estimate: (question) => estimateRanking(question),
  model: {
    task: 'ranking',
    ignoresValues: true,
    isBaseline: true,
    unexplained: 'A score is the number of users who have the item, and so is the same for everyone.',
    search: () => [{ work: () => 0 }],
    code: () => import('./run.ts'),
  },
});
