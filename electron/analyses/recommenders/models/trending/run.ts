import { chosenTogether } from '../../histories/chosen-together.ts';
import { saveTrends, openTrends } from '../../histories/weighted-histories.ts';
import type { ModelCode } from '../../learner.ts';
import { Clock } from '../../time/trend.ts';
import { trendingModel } from './model.ts';
import type { ModelParameters } from './spec.ts';

export const code: ModelCode<ModelParameters> = {
  async train(context, split, parameters) {
    const clock = new Clock(context, split);
    const halfLife = parameters.halfLife ?? clock.usualHalfLife('trend');
    const scores = Float32Array.from(clock.trend(halfLife));
    const model = trendingModel(context, scores);
    return {
      lend: (_, use) => use(model),
      async finish() {
        saveTrends(context.arrays, { fallbackScores: scores });
        return { halfLife, timeUnit: clock.timeUnit };
      },
    };
  },

  load: (stored) => ({
    ...trendingModel(stored.session, openTrends(stored.arrays).fallbackScores!),
    similar: chosenTogether(stored),
  }),
};
