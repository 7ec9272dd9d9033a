import type { Session } from '../../../analysis.ts';
import { saveChunk } from '../../histories/stored-matrix.ts';
import type { ModelCode } from '../../learner.ts';
import type { Model, Scorer } from '../../model.ts';
import type { KnownPart, RatingsSplit } from '../../split/views.ts';
import { Clock } from '../../time/trend.ts';
import { popularModel } from '../popular/model.ts';
import type { ModelParameters } from './spec.ts';

const TREND = 'item-trend';

function trendingModel({ backend }: Session, users: number, scores: Float32Array): Model {
  return { ...popularModel(backend, users, scores), fallbackScores: scores };
}

/** The model at its defaults, which any ranking run is measured against. Nothing, for data without times. */
export function trendingBaseline(session: Session, split: RatingsSplit, part: KnownPart): Scorer | undefined {
  if (!session.dataset.time) return undefined;
  const clock = new Clock(session, split, part);
  return popularModel(
    session.backend,
    split.train.rows,
    Float32Array.from(clock.trend(clock.usualHalfLife('trend'))),
  );
}

export const code: ModelCode<ModelParameters> = {
  async train(context, split, parameters) {
    const clock = new Clock(context, split);
    const halfLife = parameters.halfLife ?? clock.usualHalfLife('trend');
    const scores = Float32Array.from(clock.trend(halfLife));
    const model = trendingModel(context, split.train.rows, scores);
    return {
      lend: (_, use) => use(model),
      async finish() {
        saveChunk(context.arrays, TREND, 'float32', scores);
        return { halfLife, timeUnit: clock.timeUnit };
      },
    };
  },

  load: ({ session, arrays }) =>
    trendingModel(session, session.dataset.ids('users').length, arrays.open(TREND, 'float32').read()),
};
