import type { Session } from '../../../analysis.ts';
import type { Model } from '../../model.ts';
import type { KnownPart, RatingsSplit } from '../../split/views.ts';
import { Clock } from '../../time/trend.ts';
import { popularModel } from '../popular/model.ts';

export function trendingModel({ backend, dataset }: Session, scores: Float32Array): Model {
  return { ...popularModel(backend, dataset.ids('users').length, scores), fallbackScores: scores };
}

/** The model at its defaults, which any ranking run is measured against. Nothing, for data without times. */
export function trendingBaseline(session: Session, split: RatingsSplit, part: KnownPart): Model | undefined {
  if (!session.dataset.time) return undefined;
  const clock = new Clock(session, split, part);
  return trendingModel(session, Float32Array.from(clock.trend(clock.usualHalfLife('trend'))));
}
