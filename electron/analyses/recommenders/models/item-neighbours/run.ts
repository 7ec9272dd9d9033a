// The similarity of two items is their shrunk cosine: the users who have both, over √(nᵢ·nⱼ) + shrink. In the ordered
// form, each time that j comes d places after i in a user's rows counts 1/d, and n counts rows. Values play no part.
// Each row of similarities is cut to its k largest as soon as it is summed, so memory grows with items × k.
import { rowLengths, type HostCsr } from '../../../../common/arrays.ts';
import type { RunContext } from '../../../analysis.ts';
import { sparseModel } from '../../histories/sparse-model.ts';
import { createMatrix, openMatrix } from '../../histories/stored-matrix.ts';
import { openHistories, saveHistories, weighHistories } from '../../histories/weighted-histories.ts';
import type { ModelCode } from '../../learner.ts';
import { countingTo } from '../../small-matrix.ts';
import type { TopProducts } from '../../sparse-products.ts';
import type { RatingsSplit } from '../../split/views.ts';
import type { ModelParameters } from './spec.ts';

/** Enough for progress to move, and few enough that checking the matrices for each page costs little. */
const PAGES = 16;
const MOST_PAGE_SLOTS = 1 << 22;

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

function saveNeighbours(context: RunContext, split: RatingsSplit, parameters: ModelParameters): HostCsr {
  const { views, arrays } = context;
  const count = split.train.columns;
  const k = Math.min(parameters.neighbours, count);
  const product = similarities(context, split, parameters);
  const [allRows, offsets] = [countingTo(count), new BigInt64Array(count + 1)];
  const pageRows = Math.ceil(Math.min(count / PAGES, MOST_PAGE_SLOTS / k));
  const pages = [];
  let entries = 0;
  for (let first = 0; first < count; first += pageRows) {
    context.report({ stage: 'Finding each item’s neighbours', fraction: first / count });
    const rows = allRows.subarray(first, first + pageRows);
    const { items, scores } = views.topProducts({ ...product, rows, k, byColumn: true });
    let kept = 0;
    rows.forEach((item, row) => {
      for (let at = row * k; at < (row + 1) * k && items[at]! >= 0; at++, kept++) {
        items[kept] = items[at]!;
        scores[kept] = scores[at]!;
      }
      offsets[item + 1] = BigInt(entries + kept);
    });
    pages.push({ start: entries, items: items.slice(0, kept), scores: scores.slice(0, kept) });
    entries += kept;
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
    const model = sparseModel(context.views, histories, saveNeighbours(context, split, parameters));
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
    return sparseModel(stored.session.views, histories, neighbours);
  },
};
