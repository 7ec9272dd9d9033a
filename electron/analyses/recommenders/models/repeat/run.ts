// An item's score is the sum of the user's own rows of it, each weighed by its age, plus its trend over the largest
// trend. A new user's items have no times, and count 1 each. Without times, every row counts 1.
import type { Session } from '../../../analysis.ts';
import { chosenTogether } from '../../histories/chosen-together.ts';
import { sparseModel } from '../../histories/sparse-model.ts';
import { saveChunk } from '../../histories/stored-matrix.ts';
import { openHistories, saveHistories, type WeightedHistories } from '../../histories/weighted-histories.ts';
import type { ModelCode } from '../../learner.ts';
import type { Model } from '../../model.ts';
import { Clock } from '../../time/trend.ts';
import type { ModelParameters } from './spec.ts';

const TERMS = 'item-trend';

function repeatModel(session: Session, histories: WeightedHistories, terms: Float32Array): Model {
  const fallbackScores = session.dataset.time && terms.some(Boolean) ? terms : undefined;
  return {
    ...sparseModel(session, histories, session.views.identity(terms.length), terms),
    fallbackScores,
  };
}

export const code: ModelCode<ModelParameters> = {
  async train(context, split, parameters) {
    const clock = new Clock(context, split);
    const halfLife = parameters.halfLife ?? clock.usualHalfLife('own');
    const trendHalfLife = parameters.trendHalfLife ?? clock.usualHalfLife('trend');
    const trend = clock.trend(trendHalfLife);
    const largest = trend.reduce((most, one) => Math.max(most, one), Number.MIN_VALUE);
    const terms = Float32Array.from(trend, (one) => parameters.trendWeight * (one / largest));
    const histories = { matrix: clock.times.decayed(halfLife * clock.unit), recency: 1 };
    const model = repeatModel(context, histories, terms);
    return {
      lend: (_, use) => use(model),
      async finish() {
        saveHistories(context.arrays, histories);
        saveChunk(context.arrays, TERMS, 'float32', terms);
        return context.dataset.time ? { halfLife, trendHalfLife, timeUnit: clock.timeUnit } : {};
      },
    };
  },

  load: (stored) => ({
    ...repeatModel(stored.session, openHistories(stored, 1), stored.arrays.open(TERMS, 'float32').read()),
    similar: chosenTogether(stored),
  }),
};
