import type { RatingsViews } from '../../analyses/als/views.ts';
import { groupRows, pairsOf } from './pair-list.ts';
import type { ViewBuilder } from './view-builder.ts';

export function ratingsViews(cached: ViewBuilder): RatingsViews {
  return {
    ratings: (dataset, merge) =>
      cached(`ratings ${dataset.record.id}`, merge, (host, scope) =>
        scope.own(groupRows(host, pairsOf(dataset), merge)),
      ),
  };
}
