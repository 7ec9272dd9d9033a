import { z } from 'zod';
import { formatQuantity, phrase } from '../../../../common/format.ts';
import { parameter, seedParameter } from '../../../../common/parameters/descriptor.ts';
import { implicitResultSchema } from '../../evaluate/results.ts';
import { defineModel } from '../../model-spec.ts';
import { estimateRanking, expectedSizes, LEAST_GPU_TERMS, PAGE_CELLS } from '../../split/memory.ts';
import { listParameters, mergeParameter, splitParameters, withSplitRules } from '../../split/parameters.ts';
import {
  describeHalfLives,
  recencyDefaults,
  recencyObstacle,
  recencyParameters,
  recencySearch,
  recencyTitle,
  timeBytes,
  timeFields,
  timeObstacle,
} from '../../time/parameters.ts';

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
    window: parameter(z.int().min(0).max(1000).default(0), {
      title: 'Window',
      help: 'Above 0, an item’s neighbours are those that users chose next, within this many places. With 0, order plays no part.',
    }),
    ...recencyParameters,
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
  result: implicitResultSchema.extend(timeFields),
  title: (given) =>
    phrase(
      `Top ${given.top} from ${formatQuantity(given.neighbours, 'neighbour')}`,
      given.window > 0 && 'in order',
      recencyTitle(given),
    ),
  defaultsFor: recencyDefaults,
  obstacle: (dataset, given) =>
    given.window > 0 ? timeObstacle(dataset, 'A window') : recencyObstacle(dataset, given),
  estimate(question, { backend }) {
    const { users, items, train } = expectedSizes(question);
    // The transposed ratings, the saved ones, and the neighbours as they are found and as they are saved.
    const need = estimateRanking(
      question,
      12 * train +
        16 * items * Math.min(items, question.parameters.neighbours) +
        timeBytes(question, question.parameters.window > 0 || question.parameters.recency < 1),
    );
    // A GPU takes the large products, with three matrices and a page of scores.
    const isLarge = train * Math.max(train / users, question.parameters.neighbours) >= LEAST_GPU_TERMS;
    const onGpu = 16 * train + 4 * Math.min(PAGE_CELLS.cuda, items * Math.max(users, 2 * items));
    return backend === 'cuda' && isLarge ? { ...need, whole: need.whole + onGpu } : need;
  },
  model: {
    task: 'ranking',
    ignoresValues: true,
    hasSimilar: true,
    remark: describeHalfLives,
    search(data) {
      const { start, ladders } = recencySearch(data);
      const neighbours = [20, 50, 150, 500];
      const work = ({ window, neighbours: kept }: ModelParameters): number =>
        data.entries * (2e-9 * (window > 0 ? 10 * window : data.historyLength) + 2e-9 * kept) +
        5e-8 * data.items * kept;
      const plain = {
        start,
        ladders: { neighbours, shrink: [0, 10, 30, 100, 300], ...ladders },
        work,
        isOnHost: true,
      };
      const ordered = {
        ...plain,
        name: 'Ordered neighbours',
        start: { ...start, window: 10, recency: 0.85, neighbours: 150 },
        ladders: { ...ladders, window: [3, 10, 30, 100], neighbours },
      };
      return data.isByTime ? [plain, ordered] : [plain];
    },
    code: () => import('./run.ts'),
  },
});
