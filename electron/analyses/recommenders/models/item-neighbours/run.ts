// The similarity of two items is their shrunk cosine: the users who have both, over √(nᵢ·nⱼ) + shrink. Values play no
// part. Each row of XᵀX is cut to its k largest as soon as it is summed, so memory grows with items × k.
import { chunksOf, type HostArray, type HostCsr } from '../../../../common/arrays.ts';
import type { ArrayStore, RunContext } from '../../../analysis.ts';
import type { ModelCode } from '../../learner.ts';
import { countingTo } from '../../small-matrix.ts';
import type { RatingsSplit } from '../../split/views.ts';
import { neighbourModel } from './model.ts';
import type { ModelParameters } from './spec.ts';

/** Enough for progress to move, and few enough that checking the matrices for each page costs little. */
const PAGES = 16;
const MOST_PAGE_SLOTS = 1 << 22;

function matrixOf(
  columns: number,
  offsets: HostArray<'int64'>,
  indices: HostArray<'int32'>,
  values?: HostArray<'float32'>,
): HostCsr {
  return { rows: offsets.length - 1, columns, entries: indices.length, offsets, indices, values };
}

function saveNeighbours(
  context: RunContext,
  split: RatingsSplit,
  { neighbours, shrink, merge }: ModelParameters,
): HostCsr {
  const { views, dataset, arrays } = context;
  const { train, profile } = split;
  const count = train.columns;
  const k = Math.min(neighbours, count);
  const product = {
    left: { ...views.transposed(dataset, merge, split, train, [split.key, 'train']), values: undefined },
    right: { ...train, values: undefined },
    cosines: { norms: Float64Array.from(profile.itemCounts.read(), Math.sqrt), shrink },
  };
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

  const matrix = matrixOf(
    count,
    arrays.create('neighbour-offsets', 'int64', [count + 1]),
    arrays.create('neighbour-items', 'int32', [entries]),
    arrays.create('neighbour-similarities', 'float32', [entries]),
  );
  matrix.offsets.write(0, offsets);
  for (const { start, items, scores } of pages) {
    matrix.indices.write(start, items);
    matrix.values!.write(start, scores);
  }
  return matrix;
}

/** They are the model's users, so that a question need not split the dataset again. */
function saveHistories({ offsets, indices }: HostCsr, arrays: ArrayStore): void {
  for (const [name, source] of Object.entries<HostArray>({ offsets, items: indices })) {
    const target = arrays.create(`history-${name}`, source.dtype, [source.length]);
    for (const [chunk, start] of chunksOf(source)) target.write(start, chunk);
  }
}

export const code: ModelCode<ModelParameters> = {
  async train(context, split, parameters) {
    const histories = { ...split.train, values: undefined };
    const model = neighbourModel(context.views, histories, saveNeighbours(context, split, parameters));
    return {
      lend: (_, use) => use(model),
      async finish() {
        saveHistories(histories, context.arrays);
        return {};
      },
    };
  },

  load({ session, arrays }) {
    const open = (name: string, values?: HostArray<'float32'>): HostCsr =>
      matrixOf(
        session.dataset.ids('items').length,
        arrays.open(`${name}-offsets`, 'int64'),
        arrays.open(`${name}-items`, 'int32'),
        values,
      );
    return neighbourModel(
      session.views,
      open('history'),
      open('neighbour', arrays.open('neighbour-similarities', 'float32')),
    );
  },
};
