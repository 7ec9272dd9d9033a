import type { RatingsProfile, RatingsSplit, SplitChoice } from '../../analyses/als/views.ts';
import { chunksOf, type HostArray, type HostCsr } from '../../common/arrays.ts';
import type { DeviceArray, DeviceCsr } from '../../common/backend/handles.ts';
import type { Scope } from '../../common/backend/scope.ts';
import type { Dataset, StringTable } from '../../common/dataset.ts';
import type { MergeRule } from '../../common/descriptors/als.ts';
import { InputError } from '../../common/errors.ts';
import type { Host } from '../native/host.ts';
import { MappedArray, mappedCsr } from '../native/mapped-array.ts';
import { groupRows, pairsOf } from './pair-list.ts';

const TRAIN = 0;
const TEST = 1;
const VALIDATION = 2;

interface NativeProfile {
  rowCounts: DeviceArray<'int32'>;
  columnCounts: DeviceArray<'int32'>;
  sum: number;
  least: number;
}

export function profileOf(host: Host, scope: Scope, matrix: HostCsr): RatingsProfile & { least: number } {
  const { rowCounts, columnCounts, sum, least } = host.call<NativeProfile>('profileRatings', {
    matrix,
  });
  const [userCounts, itemCounts] = [rowCounts, columnCounts].map((counts) =>
    scope.own(new MappedArray(counts)),
  );
  return { userCounts: userCounts!, itemCounts: itemCounts!, mean: sum / matrix.entries, least };
}

function recode(
  scope: Scope,
  codes: HostArray<'int32'>,
  theirs: StringTable,
  ours: StringTable,
): { codes: HostArray<'int32'>; count: number } {
  let count = ours.length;
  const translation = Int32Array.from(theirs.slice(), (id) => {
    const code = ours.codeOf(id);
    return code < 0 ? count++ : code;
  });
  const recoded = scope.own(MappedArray.allocate('int32', codes.length));
  for (const [chunk, start] of chunksOf(codes))
    recoded.write(
      start,
      chunk.map((code) => translation[code] ?? -1),
    );
  return { codes: recoded, count };
}

function inCodesOf(host: Host, scope: Scope, dataset: Dataset, test: Dataset, merge: MergeRule): HostCsr {
  if (test.record.kind !== 'ratings')
    throw new InputError(`The test dataset ${test.record.name} is a graph, not a ratings table.`);
  const users = recode(scope, test.from, test.ids('users'), dataset.ids('users'));
  const items = recode(scope, test.to, test.ids('items'), dataset.ids('items'));
  const pairs = {
    rows: users.count,
    columns: items.count,
    from: users.codes,
    to: items.codes,
    values: test.value,
  };
  return scope.own(groupRows(host, pairs, merge));
}

/** Leaves out the choices that have no effect, so that changing one rebuilds nothing. */
export function splitKey(dataset: Dataset, choice: SplitChoice): unknown {
  const { testDataset, split, testFraction, folds, fold, validationFraction, merge, seed } = choice;
  const test = testDataset ?? (split === 'folds' ? [folds, fold] : split === 'last' || testFraction);
  const isCut = validationFraction > 0 || (!testDataset && test !== 0);
  return [dataset.record.id, merge, test, validationFraction, isCut && [split, seed]];
}

/** When `choice` names a test dataset and none is given, the other parts are made all the same. */
export function splitRatings(
  host: Host,
  scope: Scope,
  dataset: Dataset,
  matrix: HostCsr,
  choice: SplitChoice,
  testDataset: Dataset | undefined,
): RatingsSplit {
  const { split, testFraction, validationFraction, folds, fold, seed } = choice;
  const cutsTest = !choice.testDataset && (split === 'folds' || split === 'last' || testFraction > 0);
  let parts: MappedArray<'uint8'> | undefined;
  let times: DeviceArray<'float64'> | undefined;

  const select = (part: number): HostCsr =>
    scope.own(mappedCsr(host.call<DeviceCsr>('selectPart', { matrix, parts, part })));
  const holdOut = (part: number, rule: string, share: number): HostCsr | undefined => {
    if (rule === 'time' || rule === 'last') {
      if (!dataset.time)
        throw new InputError(`This split needs a time column, and ${dataset.record.name} has none.`);
      times ??= scope.own(
        host.call<DeviceArray<'float64'>>('entryTimes', { ...pairsOf(dataset), matrix, times: dataset.time }),
      );
    }
    parts ??= scope.own(MappedArray.allocate('uint8', matrix.entries));
    host.call('holdOut', {
      matrix,
      parts,
      part,
      rule,
      share,
      seed,
      times,
      folds,
      fold: rule === 'fold' ? fold - 1 : 0,
    });
    const held = select(part);
    return held.entries > 0 ? held : undefined;
  };

  const given = testDataset && inCodesOf(host, scope, dataset, testDataset, choice.merge);
  const test = cutsTest ? holdOut(TEST, split === 'folds' ? 'fold' : split, testFraction) : given;
  const known = cutsTest ? select(TRAIN) : matrix;
  const validation =
    validationFraction > 0
      ? holdOut(VALIDATION, split === 'folds' ? 'random' : split, validationFraction)
      : undefined;
  const train = validation ? select(TRAIN) : known;
  if (train.entries === 0)
    throw new InputError(`The split leaves none of the ratings of ${dataset.record.name} to train on.`);
  const { least, ...profile } = profileOf(host, scope, train);
  const heldLeast = [validation, test].flatMap((part) => (part ? profileOf(host, scope, part).least : []));
  return {
    key: splitKey(dataset, choice),
    train,
    profile,
    validation,
    test,
    known,
    isCut: cutsTest,
    least: Math.min(least, ...heldLeast),
  };
}
