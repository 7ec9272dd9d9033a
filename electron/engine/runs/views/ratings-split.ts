import type { MergeRule } from '../../../analyses/recommenders/split/parameters.ts';
import type {
  RatingsProfile,
  RatingsSplit,
  SplitChoice,
  SplitPart,
} from '../../../analyses/recommenders/split/views.ts';
import { chunksOf, type HostArray, type HostCsr } from '../../../common/arrays.ts';
import type { DeviceArray } from '../../../common/backend/handles.ts';
import type { Scope } from '../../../common/backend/scope.ts';
import type { Dataset, StringTable } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import type { Host } from '../../devices/native/host.ts';
import { MappedArray } from '../../devices/native/mapped-array.ts';
import { groupRows, pairsOf } from '../../devices/native/pair-list.ts';

export const TRAIN = 0;
const TEST = 1;
export const VALIDATION = 2;
const partCodes = { train: TRAIN, test: TEST, validation: VALIDATION };

interface NativeProfile {
  rowCounts: DeviceArray<'int32'>;
  columnCounts: DeviceArray<'int32'>;
  sum: number;
  squares: number;
  least: number;
}

export function profileOf(host: Host, scope: Scope, matrix: HostCsr): RatingsProfile & { least: number } {
  const { rowCounts, columnCounts, sum, squares, least } = host.call<NativeProfile>('profileRatings', {
    matrix,
  });
  const [userCounts, itemCounts] = [rowCounts, columnCounts].map((counts) =>
    scope.own(new MappedArray(counts)),
  );
  const mean = sum / matrix.entries;
  const deviation = Math.sqrt(Math.max(squares / matrix.entries - mean ** 2, 0));
  return { userCounts: userCounts!, itemCounts: itemCounts!, mean, deviation, least };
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
    ...pairsOf(test),
    rows: users.count,
    columns: items.count,
    from: users.codes,
    to: items.codes,
  };
  return scope.own(groupRows(host, pairs, merge));
}

/** Leaves out the choices that have no effect, so that changing one rebuilds nothing. */
export function splitKey(dataset: Dataset, choice: SplitChoice): unknown {
  const { testDataset, split, testFraction, folds, fold, validationFraction, merge, seed } = choice;
  const test = testDataset ?? (split === 'folds' ? [folds, fold] : split === 'last' || testFraction);
  const isCut = validationFraction > 0 || (!testDataset && test !== 0);
  const lists = choice.top !== undefined && (choice.includeSeen ? 'any items' : 'new items');
  return [dataset.record.id, merge, test, validationFraction, isCut && [split, seed], lists];
}

/** Everything starts in the part TRAIN. */
interface Divider {
  /** Moves some of the training part to this one. */
  holdOut(part: number, share: number): void;
  /** Of the part as it now is. */
  matrixOf(part: number): HostCsr;
  rowParts?: HostArray<'uint8'>;
}

/** By time, the rows are cut first and merged afterwards, so that a later repeat cannot move an earlier row. */
function rowCutter(
  host: Host,
  scope: Scope,
  dataset: Dataset,
  { split: rule, merge }: SplitChoice,
  prepare: (matrix: HostCsr) => HostCsr,
): Divider {
  if (!dataset.time)
    throw new InputError(`This split needs a time column, and ${dataset.record.name} has none.`);
  const pairs = pairsOf(dataset);
  const parts = scope.own(MappedArray.allocate('uint8', dataset.record.rows));
  return {
    holdOut: (part, share) => host.call('cutRows', { ...pairs, parts, part, rule, share }),
    matrixOf: (part) => prepare(scope.own(groupRows(host, pairs, merge, { parts, part }))),
    rowParts: parts,
  };
}

/** At random, whole pairs are dealt. */
function pairDealer(
  host: Host,
  scope: Scope,
  matrix: HostCsr,
  { split, folds, fold, seed }: SplitChoice,
): Divider {
  let parts: MappedArray<'uint8'> | undefined;
  return {
    holdOut(part, share) {
      parts ??= scope.own(MappedArray.allocate('uint8', matrix.entries));
      const rule = split === 'user' ? split : split === 'folds' && part === TEST ? 'fold' : 'random';
      const tested = rule === 'fold' ? fold - 1 : 0;
      host.call('dealEntries', { matrix, parts, part, rule, share, seed, folds, fold: tested });
    },
    matrixOf: (part) => (parts ? scope.own(host.matrix('selectPart', { matrix, parts, part })) : matrix),
  };
}

/** When `choice` names a test dataset and none is given, the other parts are made all the same. */
export function splitRatings(
  host: Host,
  scope: Scope,
  dataset: Dataset,
  whole: () => HostCsr,
  choice: SplitChoice,
  testDataset: Dataset | undefined,
): RatingsSplit {
  const { split, testFraction, validationFraction } = choice;
  const isRanking = choice.top !== undefined;
  const cutsTest = !choice.testDataset && (split === 'folds' || split === 'last' || testFraction > 0);

  /** What each matrix was before it lost its unchosen pairs. */
  const unfiltered = new Map<HostCsr, HostCsr>();
  /** In a ranking, a value of 0 or less says that the user did not choose the item, or gave it back. */
  const chosenOnly = (matrix: HostCsr): HostCsr => {
    if (!isRanking || !matrix.values || matrix.entries === 0 || profileOf(host, scope, matrix).least > 0)
      return matrix;
    const chosen = scope.own(host.matrix('selectPositive', { matrix }));
    unfiltered.set(chosen, matrix);
    return chosen;
  };
  /** The entries of `matrix` whose pair `other` lacks, and how many it has. */
  const without = (matrix: HostCsr, other: HostCsr): { shared: number; rest(): HostCsr } => {
    const flags = scope.own(MappedArray.allocate('uint8', matrix.entries));
    return {
      shared: host.call<number>('flagShared', { matrix, other, flags }),
      rest: () => scope.own(host.matrix('selectPart', { matrix, parts: flags, part: 0 })),
    };
  };
  /**
   * A list that leaves out the seen items cannot be asked to find one. A rating that a split by time holds out is new
   * even for a known pair, but one that a test table repeats was trained on. A table of nothing else asks for the fit.
   */
  const targetsOf = (held: HostCsr | undefined, seen: HostCsr): { targets?: HostCsr; repeats: number } => {
    if (!held?.entries) return { repeats: 0 };
    if (!isRanking && held !== given) return { targets: held, repeats: 0 };
    const { shared: repeats, rest } = without(held, seen);
    if (repeats === 0 || choice.includeSeen) return { targets: held, repeats };
    if (repeats === held.entries) return { repeats, ...(!isRanking && { targets: held }) };
    return { targets: rest(), repeats };
  };

  const cutsRows = (split === 'time' || split === 'last') && (cutsTest || validationFraction > 0);
  const dealt = cutsRows ? undefined : chosenOnly(whole());
  const divider = dealt
    ? pairDealer(host, scope, dealt, choice)
    : rowCutter(host, scope, dataset, choice, chosenOnly);
  /** Nobody is offered what they gave back. Such a pair is not dealt, and so was seen before any held-out one. */
  const seenIn = (part: HostCsr, ...held: (HostCsr | undefined)[]): HostCsr => {
    const all = unfiltered.get(dealt ?? part);
    if (!all || !dealt) return all ?? part;
    return held.reduce<HostCsr>((left, one) => (one?.entries ? without(left, one).rest() : left), all);
  };
  const holdOut = (part: number, share: number): HostCsr => {
    divider.holdOut(part, share);
    return divider.matrixOf(part);
  };
  const given = testDataset && chosenOnly(inCodesOf(host, scope, dataset, testDataset, choice.merge));
  const tested = cutsTest ? holdOut(TEST, testFraction) : given;
  const known = divider.matrixOf(TRAIN);
  const validated = validationFraction > 0 ? holdOut(VALIDATION, validationFraction) : undefined;
  const train = validated?.entries ? divider.matrixOf(TRAIN) : known;
  if (train.entries === 0) {
    const none = unfiltered.size > 0 ? 'no values above 0' : 'none of the ratings';
    throw new InputError(`The split leaves ${none} of ${dataset.record.name} to train on.`);
  }
  const cut = cutsTest ? tested : undefined;
  const seenKnown = seenIn(known, cut);
  const seen = { known: seenKnown, train: train === known ? seenKnown : seenIn(train, cut, validated) };
  const { targets: test, repeats } = targetsOf(tested, seen.known);
  return {
    key: splitKey(dataset, choice),
    train,
    profile: profileOf(host, scope, train),
    validation: targetsOf(validated, seen.train).targets,
    test,
    known,
    seen,
    repeatRows: isRanking || test !== tested ? repeats : 0,
    sharedRatings: isRanking ? 0 : repeats,
    rowParts: divider.rowParts,
    isCut: cutsTest,
    unchosenPairs: [...unfiltered].reduce(
      (sum, [part, all]) =>
        sum + (part === known && part !== train && cutsRows ? 0 : all.entries - part.entries),
      0,
    ),
  };
}

export function rowsOfPart(
  host: Host,
  scope: Scope,
  dataset: Dataset,
  split: RatingsSplit,
  part: SplitPart,
): Int32Array {
  const parts = split.rowParts?.read() ?? new Uint8Array(dataset.record.rows);
  for (const held of split.rowParts ? [] : (['test', 'validation'] as const)) {
    const fields = { ...pairsOf(dataset), partMask: 1 << TRAIN, matrix: split[held] };
    if (!fields.matrix) continue;
    const flags = scope.own(host.array<'uint8'>('flagRows', fields)).read();
    const code = partCodes[held];
    // No branch, here or below, since the rows were dealt at random.
    for (let row = 0; row < flags.length; row++) parts[row]! += flags[row]! * (code - parts[row]!);
  }
  const rows = new Int32Array(parts.length);
  let count = 0;
  for (let row = 0, wanted = partCodes[part]; row < parts.length; row++) {
    rows[count] = row;
    count += ((parts[row]! ^ wanted) - 1) >>> 31;
  }
  return rows.subarray(0, count);
}
