// An item's score is a row of H·B, where H weighs each user's items. Two items are as similar as their partial
// correlation: how they go together once every other item is accounted for.
import type { TopLists } from '../../../../common/backend/als-ops.ts';
import { Scope, withScope } from '../../../../common/backend/scope.ts';
import {
  chooseRows,
  eachAlone,
  weightedRow,
  type ChosenRows,
  type WeightedHistories,
} from '../../histories/weighted-histories.ts';
import type { ListFilter, Model } from '../../model.ts';
import { PAGE_SLOTS, rankPages } from '../../score-pages.ts';
import { countingTo, smallMatrix } from '../../small-matrix.ts';
import type { EaseWeights } from './weights.ts';

/** Items that share no users, even through others, have the weight 0 exactly. */
const LEAST_SIGNAL = 1e-20;

/** `scales` has one for each scored item. */
async function* lists(
  weights: EaseWeights,
  { left, rows }: ChosenRows,
  scales: Float32Array,
  k: number,
  { allowed, skip }: ListFilter,
): AsyncGenerator<TopLists> {
  const on = { backend: weights.bench.backend, scope: new Scope(weights.bench.backend) };
  try {
    const pages = weights.pages(on.scope, left, rows, PAGE_SLOTS / k);
    yield* rankPages(on, pages, weights.columns, { k, scales, allowed, skip: skip?.matrix });
  } finally {
    on.scope.release();
  }
}

/** Before their scales. The pairs of one stretch of a row share its product. */
function entries(weights: EaseWeights, { left, rows }: ChosenRows, items: Int32Array): Promise<Float32Array> {
  const {
    columns: { width },
    places,
    bench: { backend },
  } = weights;
  const pairs = countingTo(items.length).filter((at) => rows[at]! >= 0 && places[items[at]!]! >= 0);
  const starts = countingTo(pairs.length + 1).filter(
    (at) => at === 0 || rows[pairs[at]!] !== rows[pairs[at - 1]!],
  );
  const values = new Float32Array(items.length);
  return withScope(backend, async (scope) => {
    let done = 0;
    for await (const page of weights.pages(
      scope,
      left,
      starts.subarray(0, -1).map((at) => rows[pairs[at]!]!),
    )) {
      const bounds = starts.subarray(done, (done += page.rows.length) + 1);
      const some = pairs.subarray(bounds[0], bounds.at(-1));
      let row = 0;
      const cells = some.map((pair, at) => {
        if (bounds[0]! + at === bounds[row + 1]) row++;
        return row * width + places[items[pair]!]!;
      });
      await withScope(backend, async (own) => {
        const matrix = await smallMatrix(
          { backend, scope: own },
          page.table.length,
          countingTo(cells.length + 1),
          cells,
        );
        const result = own.own(await backend.allocate('float32', cells.length));
        await backend.multiplyVector({ matrix, vector: page.table, result });
        (await backend.read(result)).forEach((value, at) => (values[some[at]!] = value));
      });
    }
    return values;
  });
}

export function easeModel(weights: EaseWeights, histories: WeightedHistories): Model {
  const { places, inverse } = weights;
  const scales = weights.scales.map((scale, at) => scale * (histories.boosts?.[inverse.items[at]!] ?? 1));
  const scaleOf = (item: number): number => scales[places[item]!] ?? 0;

  return {
    leastSignal: LEAST_SIGNAL,
    fallbackScores: histories.fallbackScores,
    topK: (users, k, filter) =>
      lists(weights, chooseRows(histories, users, !!filter.skip), scales, k, filter),
    async score(users, items) {
      const values = await entries(weights, chooseRows(histories, users, false), items);
      return values.map((value, at) => value * scaleOf(items[at]!) + 0);
    },
    async *similar(items, k, allowed) {
      const roots = weights.scales.map((scale) => Math.sign(scale) * Math.sqrt(Math.abs(scale)));
      const sizes = Float32Array.from(places, (place) => Math.abs(roots[place] ?? 0));
      for await (const page of lists(weights, eachAlone(items, sizes), roots, k, { allowed }))
        yield { ...page, items: page.items.map((item, at) => (page.scores[at]! > 0 ? item : -1)) };
    },
    async explain(user) {
      const { items, values } = weightedRow(histories, user);
      return {
        history: { items },
        // By symmetry, the item's own row has what each of the history adds to it.
        async partsOf(item) {
          const { left } = eachAlone(Int32Array.of(item));
          const row = await entries(weights, { left, rows: new Int32Array(items.length) }, items);
          return {
            base: 0,
            contributions: Array.from(row, (value, at) => value * (values?.[at] ?? 1) * scaleOf(item)),
          };
        },
      };
    },
  };
}
