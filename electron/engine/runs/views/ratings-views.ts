import type { RatingsViews } from '../../../analyses/recommenders/split/views.ts';
import { withHostScope } from '../../devices/native/addon.ts';
import type { Host } from '../../devices/native/host.ts';
import { groupRows, pairsOf } from '../../devices/native/pair-list.ts';
import { countLeakedRows } from './ratings-leaks.ts';
import { rowsOfPart, splitKey, splitRatings } from './ratings-split.ts';
import type { ViewBuilder } from './view-builder.ts';

export function ratingsViews(cached: ViewBuilder, threads: Host, drop: (slot: string) => void): RatingsViews {
  // A slot for each rule, because a cached split may still refer to another rule's matrix.
  const ratings: RatingsViews['ratings'] = (dataset, merge) =>
    cached(`ratings ${dataset.record.id} ${merge}`, null, (host, scope) =>
      scope.own(groupRows(host, pairsOf(dataset), merge)),
    );
  const confidenceWeights: RatingsViews['confidenceWeights'] = ({ key, train }, { alpha, confidence }) =>
    cached('confidence', [key, alpha, confidence], (host, scope) => {
      const fields = { matrix: train, alpha, logarithmic: confidence === 'log' };
      return scope.own(host.matrix('confidenceWeights', fields));
    });
  const split: RatingsViews['split'] = (dataset, choice, testDataset) =>
    cached('split', [splitKey(dataset, choice), !!testDataset], (host, scope) =>
      splitRatings(host, scope, dataset, () => ratings(dataset, choice.merge), choice, testDataset),
    );

  return {
    ratings,
    itemsOf: (dataset, row) =>
      cached('items of a user', [dataset.record.id, row], (host, scope) =>
        scope.own(host.array<'int32'>('columnsOfRow', { ...pairsOf(dataset), row })),
      ).read(),
    split,
    rowsOfPart: (dataset, choice, part) =>
      withHostScope((scope) => rowsOfPart(threads, scope, dataset, split(dataset, choice, undefined), part)),
    leakedRows: (dataset, split, ancestors) =>
      cached('leaks', [split.key, ancestors.map((one) => splitKey(one.dataset, one.choice))], (host, scope) =>
        countLeakedRows(host, scope, dataset, split, ancestors),
      ),
    confidenceWeights,
    addErrorGroups: (page) => threads.call<number>('addErrorGroups', page),
    addUserErrors: (page) => threads.call('addUserErrors', page),
    leadingStrength: (split, choice) =>
      cached('strength', [split.key, choice.alpha, choice.confidence], (host) =>
        host.call<number>('leadingStrength', {
          matrix: confidenceWeights(split, choice),
          counts: split.profile.itemCounts,
        }),
      ),
    transposed: (dataset, merge, split, matrix, key) =>
      cached('transposed', key, (host, scope) => {
        if (split.isCut) drop(`ratings ${dataset.record.id} ${merge}`);
        return scope.own(host.matrix('transpose', { matrix }));
      }),
    randomItemFactors: ({ key, profile }, factors, scale, seed) =>
      cached('start', [key, factors, scale, seed], (host, scope) => {
        const fields = { counts: profile.itemCounts, factors, scale, seed };
        return scope.own(host.array<'float32'>('randomFactors', fields));
      }),
  };
}
