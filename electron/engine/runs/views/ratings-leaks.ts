import type { Ancestor, RatingsSplit } from '../../../analyses/recommenders/split/views.ts';
import type { HostCsr } from '../../../common/arrays.ts';
import { Scope } from '../../../common/backend/scope.ts';
import type { Dataset, Domain } from '../../../common/dataset.ts';
import { withHostScope } from '../../devices/native/addon.ts';
import type { Host } from '../../devices/native/host.ts';
import { MappedArray } from '../../devices/native/mapped-array.ts';
import { groupRows, pairsOf } from '../../devices/native/pair-list.ts';
import { splitKey, splitRatings } from './ratings-split.ts';

interface HeldOut {
  matrix: HostCsr;
  /** Marks the rows already counted. */
  flags: MappedArray<'uint8'>;
}

/** Makes the ancestor's training part again, and lets it go at once. */
function countTrainedBy(
  host: Host,
  scope: Scope,
  dataset: Dataset,
  parts: HeldOut[],
  ancestor: Ancestor,
): number {
  // An id that only the test dataset has takes nothing from a start.
  const translate = (domain: Domain, length: number): MappedArray<'int32'> => {
    const theirs = ancestor.dataset.ids(domain);
    const codes = new Int32Array(length).fill(-1);
    codes.set(Int32Array.from(dataset.ids(domain).slice(), (id) => theirs.codeOf(id)));
    return scope.own(MappedArray.from('int32', codes));
  };

  const pairs = (): HostCsr => scope.own(groupRows(host, pairsOf(ancestor.dataset), ancestor.choice.merge));
  const other = splitRatings(host, scope, ancestor.dataset, pairs, ancestor.choice, undefined).train;
  let count = 0;
  for (const part of parts) {
    const maps = ancestor.dataset.record.id !== dataset.record.id && {
      rowMap: translate('users', part.matrix.rows),
      columnMap: translate('items', part.matrix.columns),
    };
    count += host.call<number>('flagShared', { ...part, other, ...maps });
  }
  return count;
}

export function countLeakedRows(
  host: Host,
  scope: Scope,
  dataset: Dataset,
  split: RatingsSplit,
  ancestors: Ancestor[],
): number {
  const splitOtherwise = ancestors.filter(
    (one) => JSON.stringify(splitKey(one.dataset, one.choice)) !== JSON.stringify(split.key),
  );
  if (splitOtherwise.length === 0) return split.sharedRatings;
  const parts = [split.test, split.validation]
    .filter((matrix) => matrix !== undefined)
    .map((matrix) => ({ matrix, flags: scope.own(MappedArray.allocate('uint8', matrix.entries)) }));
  if (parts.length === 0) return 0;
  let count = split.sharedRatings;
  for (const ancestor of splitOtherwise)
    count += withHostScope((own) => countTrainedBy(host, own, dataset, parts, ancestor));
  return count;
}
