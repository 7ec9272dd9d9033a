// Recency changes nothing in training. The users whom the model serves are solved once more against its items, with
// each confidence times its weight in the history, so that an old item counts neither for nor against.
import type { FactorModel, FactorSide } from '../../../../common/backend/als-ops.ts';
import type { RunContext } from '../../../analysis.ts';
import { placeEdges } from '../../../place.ts';
import { boostedItems } from '../../factors/boosts.ts';
import { saveHistories, saveTrends, weighHistories } from '../../histories/weighted-histories.ts';
import type { Serving } from '../../least-squares/learner.ts';
import type { Ridge } from '../../least-squares/parameters.ts';
import { exactSettings } from '../../least-squares/solver-settings.ts';
import type { RatingsSplit } from '../../split/views.ts';
import type { ModelParameters } from './spec.ts';

export async function recentServing(
  context: RunContext,
  split: RatingsSplit,
  parameters: ModelParameters,
  ridge: Ridge,
): Promise<Serving> {
  const { backend, scope, views, dataset } = context;
  const { factors, recency } = parameters;
  const { histories, chosen } = weighHistories(context, split, parameters);
  const floats = async (length: number): Promise<FactorSide['factors']> =>
    scope.own(await backend.allocate('float32', length));

  async function userSolver(): Promise<(model: FactorModel) => Promise<FactorSide>> {
    const confidences = views
      .times(dataset, split)
      .steppedConfidences(recency, views.confidenceWeights(split, parameters));
    const matrix = scope.own(await placeEdges(context, confidences));
    const [solved, gram] = [
      { rows: matrix.rows, factors: await floats(matrix.rows * factors) },
      await floats(factors ** 2),
    ];
    return async ({ items }) => {
      await backend.gram({ table: items.factors, factors, result: gram });
      await backend.solveRows({
        ...exactSettings(ridge),
        matrix,
        factors,
        fixed: items,
        solved,
        gram,
        mean: 0,
      });
      return solved;
    };
  }

  const solveUsers = recency < 1 ? await userSolver() : undefined;
  const boosted = histories.boosts && (await floats(split.train.columns * factors));
  return {
    fallbackScores: histories.fallbackScores,
    users: async (model) => (await solveUsers?.(model)) ?? model.users,
    items: async ({ items }) => (boosted ? boostedItems(backend, items, histories.boosts!, boosted) : items),
    save(arrays) {
      if (solveUsers) saveHistories(arrays, histories);
      else saveTrends(arrays, histories);
      return chosen;
    },
  };
}
