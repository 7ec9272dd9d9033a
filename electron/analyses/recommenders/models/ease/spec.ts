import { z } from 'zod';
import type { DatasetRecord } from '../../../../common/dataset.ts';
import { formatBytes, formatCount, formatPercent, phrase } from '../../../../common/format.ts';
import { parameter, seedParameter } from '../../../../common/parameters/descriptor.ts';
import type { RunRecord } from '../../../../common/run.ts';
import { implicitResultSchema } from '../../evaluate/results.ts';
import { defineModel } from '../../model-spec.ts';
import { listParameters, mergeParameter, splitParameters, withSplitRules } from '../../split/parameters.ts';
import {
  describeHalfLives,
  recencyDefaults,
  recencyObstacle,
  recencyParameters,
  recencySearch,
  recencyTitle,
  timeFields,
} from '../../time/parameters.ts';
import { estimateEase, USUAL_MAX_ITEMS } from './size.ts';

const parameters = withSplitRules(
  z.strictObject({
    lambda: parameter(z.number().min(0.01).max(1e9).default(500), {
      title: 'Regularisation (λ)',
      help: 'Larger values trust what few users have in common less, and favour popular items. By default, about four times a user’s mean number of items, and at least 100, or 1,000 with a trend.',
      fromData: true,
    }),
    ...recencyParameters,
    ...listParameters,
    ...splitParameters,
    maxItems: parameter(z.int().min(1).max(200_000).optional(), {
      title: 'Most items',
      help: `With more users and more items than this, only so many of the most used items are kept. By default ${formatCount(USUAL_MAX_ITEMS)}, or as many as fit. The saved model takes 2 bytes times its square.`,
      fromData: true,
      typical: USUAL_MAX_ITEMS,
      advanced: true,
    }),
    merge: mergeParameter('sum'),
    seed: seedParameter,
  }),
);

export type ModelParameters = z.output<typeof parameters>;

const coverSchema = z.object({
  /** The items that the model scores, of those with training rows, and their share of those rows. */
  keptItems: z.int(),
  trainedItems: z.int(),
  keptShare: z.number(),
  invertedSide: z.enum(['users', 'items']),
  /** Of the inverse as it is saved. */
  inverseBytes: z.int(),
});
export type Cover = z.infer<typeof coverSchema>;

/** Past these the items are rare, and cost far more than they add. */
const FIRST_TRIED_ITEMS = 4000;

/** A smaller one is not worth a word. */
const NOTABLE_BYTES = 1e8;

function remark(run: RunRecord): string | undefined {
  const cover = coverSchema.safeParse(run.result).data;
  if (!cover) return undefined;
  const { keptItems, trainedItems, keptShare, inverseBytes } = cover;
  const sentences = [
    keptItems < trainedItems &&
      `The model keeps the ${formatCount(keptItems)} most used of the ${formatCount(trainedItems)} items, which have ${formatPercent(keptShare)} of the training rows. The others score 0.`,
    inverseBytes >= NOTABLE_BYTES &&
      `It takes ${formatBytes(inverseBytes)} in a project; keeping half the items would take a quarter of that.`,
    describeHalfLives(run),
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

/** A trend magnifies the scores of rare items, and with them their noise. */
function defaultsFor(dataset: DatasetRecord, given: Record<string, unknown>): Partial<ModelParameters> {
  const usual = recencyDefaults(dataset, given);
  const itemsEach = dataset.kind === 'ratings' ? dataset.summary.ratings / dataset.summary.users : 0;
  const least = Number(given.trend ?? usual.trend) > 0 ? 1000 : 100;
  return { ...usual, lambda: Math.max(least, Number((4 * itemsEach).toPrecision(1)) || 0) };
}

export const ease = defineModel({
  name: 'ease',
  label: 'EASE',
  summary: 'Rank items by weights that predict each item from a user’s others',
  order: 22,
  parameters,
  result: implicitResultSchema.extend({ ...coverSchema.shape, ...timeFields }),
  title: (given) => phrase(`Top ${given.top} at λ = ${given.lambda}`, recencyTitle(given)),
  defaultsFor,
  obstacle: recencyObstacle,
  estimate: estimateEase,
  model: {
    task: 'ranking',
    ignoresValues: true,
    hasSimilar: true,
    remark,
    search(data) {
      const { start, ladders } = recencySearch(data);
      const side = Math.min(data.users, data.items);
      const isLarge = side > FIRST_TRIED_ITEMS;
      return [
        {
          start: { ...start, ...(isLarge && { maxItems: FIRST_TRIED_ITEMS }) },
          ladders: {
            lambda: { times: 2 },
            ...ladders,
            ...(isLarge && { maxItems: [FIRST_TRIED_ITEMS, 2 * FIRST_TRIED_ITEMS, USUAL_MAX_ITEMS] }),
          },
          work({ maxItems = side }) {
            const kept = Math.min(maxItems, side);
            return (
              1e-11 * kept ** 3 +
              2e-8 * kept * Math.min(data.items, isLarge ? maxItems : Infinity) +
              1e-9 * data.entries * data.historyLength
            );
          },
        },
      ];
    },
    code: () => import('./run.ts'),
  },
});
