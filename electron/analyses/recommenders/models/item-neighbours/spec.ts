import { z } from 'zod';
import { formatQuantity } from '../../../../common/format.ts';
import { parameter, seedParameter } from '../../../../common/parameters/descriptor.ts';
import { implicitResultSchema } from '../../evaluate/results.ts';
import { defineModel } from '../../model-spec.ts';
import { estimateRanking, expectedSizes } from '../../split/memory.ts';
import { listParameters, mergeParameter, splitParameters, withSplitRules } from '../../split/parameters.ts';

const parameters = withSplitRules(
  z.strictObject({
    neighbours: parameter(z.int().min(1).max(5000).default(50), {
      title: 'Neighbours',
      help: 'How many of its most similar items each item recommends. More reach further, and take more time and memory.',
    }),
    shrink: parameter(z.number().min(0).max(1e9).default(10), {
      title: 'Shrinkage',
      help: 'Added to the cosine’s divisor, so that two items with few users are not alike by chance.',
    }),
    ...listParameters,
    ...splitParameters,
    merge: mergeParameter('sum'),
    seed: seedParameter,
  }),
);

export type ModelParameters = z.output<typeof parameters>;

export const itemNeighbours = defineModel({
  name: 'item-neighbours',
  label: 'Item neighbours',
  summary: 'Rank items by how often they share users with a user’s own',
  order: 45,
  parameters,
  result: implicitResultSchema,
  title: ({ top, neighbours }) => `Top ${top} from ${formatQuantity(neighbours, 'neighbour')}`,
  estimate(question) {
    const { items, train } = expectedSizes(question);
    // The transposed ratings, the saved ones, and the neighbours as they are found and as they are saved.
    return estimateRanking(
      question,
      12 * train + 16 * items * Math.min(items, question.parameters.neighbours),
    );
  },
  model: { task: 'ranking', ignoresValues: true, hasSimilar: true, code: () => import('./run.ts') },
});
