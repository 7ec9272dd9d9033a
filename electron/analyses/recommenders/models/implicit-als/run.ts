import { openHistories, weightedRow } from '../../histories/weighted-histories.ts';
import type { ModelCode } from '../../learner.ts';
import { alsLearner } from '../../least-squares/learner.ts';
import { leastSquaresModel } from '../../least-squares/load.ts';
import { rankingRidge } from '../../least-squares/ridge.ts';
import { implicitLoss, requireDescent, ridgeDiagonals } from './loss.ts';
import { recentServing } from './recency.ts';
import type { ModelParameters } from './spec.ts';

export const code: ModelCode<ModelParameters> = {
  async train(context, split, parameters) {
    const ridge = rankingRidge(context, split, parameters);
    const ridges = await ridgeDiagonals(context, split.profile, ridge);
    return alsLearner(context, split, parameters, ridge, {
      serving: await recentServing(context, split, parameters, ridge),
      weights: () => context.views.confidenceWeights(split, parameters),
      key: [parameters.alpha, parameters.confidence],
      async loss(model, weights, scratch, earlier) {
        const loss = await implicitLoss(context.backend, model, weights, ridges, scratch);
        requireDescent(loss, earlier, split.train.entries);
        return loss;
      },
    });
  },

  load(stored) {
    const { alpha, confidence, recency } = stored.parameters;
    return leastSquaresModel(stored, (user, { items, values }) => {
      const weights = recency < 1 ? weightedRow(openHistories(stored, recency), user).values : undefined;
      return Float32Array.from(items, (_, at) => {
        const value = values?.[at] ?? 1;
        const extra = alpha * (confidence === 'log' ? Math.log1p(value) : value);
        return weights ? (1 + extra) * weights[at]! - 1 : extra;
      });
    });
  },
};
