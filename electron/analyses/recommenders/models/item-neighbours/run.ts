// The similarity of two items is their shrunk cosine: the users who have both, over √(nᵢ·nⱼ) + shrink. In the ordered
// form, each time that j comes d places after i in a user's rows counts 1/d, and n counts rows. Values play no part.
// Each row of similarities is cut to its k largest as soon as it is summed, so memory grows with items × k.
import { rowLengths, type HostCsr } from '../../../../common/arrays.ts';
import type { RunContext } from '../../../analysis.ts';
import { sparseModel } from '../../histories/sparse-model.ts';
import { createMatrix, openMatrix } from '../../histories/stored-matrix.ts';
import { topProducts } from '../../histories/top-products.ts';
import { openHistories, saveHistories, weighHistories } from '../../histories/weighted-histories.ts';
import type { ModelCode } from '../../learner.ts';
import { countingTo } from '../../small-matrix.ts';
import type { TopProducts } from '../../sparse-products.ts';
import type { RatingsSplit } from '../../split/views.ts';
import type { ModelParameters } from './spec.ts';

const NEIGHBOURS = { name: 'neighbour', values: 'similarities' };

function similarities(
  { views, dataset }: RunContext,
  split: RatingsSplit,
  { shrink, window, merge }: ModelParameters,
): Omit<TopProducts, 'rows' | 'k'> {
  const { train, profile } = split;
  const cosinesOf = (counts: Int32Array): TopProducts['cosines'] => ({
    norms: Float64Array.from(counts, Math.sqrt),
    shrink,
  });
  if (window > 0) {
    const { timeline, places } = views.times(dataset, split).sequences();
    return { left: places, right: timeline, window, cosines: cosinesOf(rowLengths(places)) };
  }
  return {
    left: { ...views.transposed(dataset, merge, split, train, [split.key, 'train']), values: undefined },
    right: { ...train, values: undefined },
    cosines: cosinesOf(profile.itemCounts.read()),
  };
}

async function saveNeighbours(
  context: RunContext,
  split: RatingsSplit,
  parameters: ModelParameters,
): Promise<HostCsr> {
  const { arrays } = context;
  const count = split.train.columns;
  const k = Math.min(parameters.neighbours, count);
  const report = (done: number): void =>
    context.report({ stage: 'Finding each item’s neighbours', fraction: done / count });
  report(0);
  const request = { ...similarities(context, split, parameters), rows: countingTo(count), k, byColumn: true };
  const offsets = new BigInt64Array(count + 1);
  const pages = [];
  let [done, entries] = [0, 0];
  for await (const { items, scores } of topProducts(context, request)) {
    let kept = 0;
    for (let start = 0; start < items.length; start += k) {
      for (let at = start; at < start + k && items[at]! >= 0; at++, kept++) {
        items[kept] = items[at]!;
        scores[kept] = scores[at]!;
      }
      offsets[++done] = BigInt(entries + kept);
    }
    pages.push({ start: entries, items: items.slice(0, kept), scores: scores.slice(0, kept) });
    entries += kept;
    report(done);
  }

  const matrix = createMatrix(arrays, NEIGHBOURS, { rows: count, columns: count, entries });
  matrix.offsets.write(0, offsets);
  for (const { start, items, scores } of pages) {
    matrix.indices.write(start, items);
    matrix.values!.write(start, scores);
  }
  return matrix;
}

export const code: ModelCode<ModelParameters> = {
  async train(context, split, parameters) {
    const { histories, chosen } = weighHistories(context, split, parameters);
    const model = sparseModel(context, histories, await saveNeighbours(context, split, parameters));
    return {
      lend: (_, use) => use(model),
      async finish() {
        saveHistories(context.arrays, histories);
        return chosen;
      },
    };
  },

  load(stored) {
    const histories = openHistories(stored, stored.parameters.recency);
    const neighbours = openMatrix(stored.arrays, NEIGHBOURS, histories.matrix.columns);
    return sparseModel(stored.session, histories, neighbours);
  },
};
