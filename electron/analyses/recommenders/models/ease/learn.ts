// The inverse of the Gram matrix of the smaller side, plus λI. weights.ts says how the weights follow from it.
import type { HostCsr } from '../../../../common/arrays.ts';
import type { Floats } from '../../../../common/backend/handles.ts';
import { withScope } from '../../../../common/backend/scope.ts';
import { uploadChunk } from '../../../../common/backend/upload-chunk.ts';
import { InputError } from '../../../../common/errors.ts';
import { formatCount } from '../../../../common/format.ts';
import type { Session } from '../../../analysis.ts';
import { pageRows, toColumns } from '../../score-pages.ts';
import { countingTo } from '../../small-matrix.ts';
import type { RatingsSplit } from '../../split/views.ts';
import { mostRows } from './size.ts';
import type { ModelParameters } from './spec.ts';
import { byItem, EaseWeights, placesOf, widthOf, type Bench, type Inverse } from './weights.ts';

/** A diagonal entry of the inverse, over what it would be if its row stood alone. Past this, float32 has two digits left. */
const MOST_INFLATION = 3e4;
const GRAM_SLICES = 8;

type Members = Pick<Inverse, 'items' | 'users'>;

async function chooseMembers(
  { backend }: Bench,
  { train, profile }: RatingsSplit,
  maxItems?: number,
): Promise<Members> {
  const itemCounts = profile.itemCounts.read();
  const [users, items] = [profile.userCounts.read(), itemCounts].map((counts) =>
    countingTo(counts.length).filter((code) => counts[code]! > 0),
  ) as [Int32Array, Int32Array];
  const capacityBytes = (await backend.scale?.measureRoom())?.capacityBytes ?? Infinity;
  const most = mostRows(
    { users: train.rows, items: train.columns, train: train.entries },
    maxItems,
    capacityBytes,
  );
  if (users.length < items.length && users.length <= most) return { users, items };
  if (items.length <= most) return { items };
  return {
    items: items
      .sort((a, b) => itemCounts[b]! - itemCounts[a]! || a - b)
      .slice(0, most)
      .sort(),
  };
}

/** Its lower triangle. */
function fillGram(
  session: Session,
  bench: Bench,
  train: HostCsr,
  members: Members,
  result: Floats,
): Promise<void> {
  const { backend } = bench;
  return withScope(backend, async (scope) => {
    const byUser = scope.own(await backend.uploadCsr({ ...train, values: undefined }));
    const transposed = members.users
      ? await byItem(bench, train)
      : scope.own(await backend.transpose({ matrix: byUser }));
    const [left, right] = members.users ? [byUser, transposed] : [transposed, byUser];
    const [codes, width] = [members.users ?? members.items, widthOf(members)];
    const places = scope.own(await uploadChunk(backend, 'int32', placesOf(codes, right.columns)));
    await backend.write(result, codes.length * width, new Float32Array((width - codes.length) * width));
    const slice = Math.ceil(codes.length / GRAM_SLICES);
    for (let firstRow = 0; firstRow < codes.length; firstRow += slice) {
      session.report({ stage: 'Counting what is shared', fraction: (0.1 * firstRow) / codes.length });
      const rows = codes.subarray(firstRow, firstRow + slice);
      await backend.multiplySparseRows({ left, rows, right, places, width, firstRow, lower: true, result });
    }
  });
}

/** xᵀ·K·x for each item's column x of who has what. */
function leverages(bench: Bench, train: HostCsr, members: Members, inverse: Floats): Promise<Float32Array> {
  const { backend } = bench;
  const [{ items, users }, width] = [members, widthOf(members)];
  return withScope(backend, async (scope) => {
    const floats = async (length: number): Promise<Floats> =>
      scope.own(await backend.allocate('float32', length));
    const left = await byItem(bench, train);
    const right = await toColumns({ backend, scope }, { items: users!, count: train.rows, width });
    const places = scope.own(await uploadChunk(backend, 'int32', placesOf(users!, train.rows)));
    const ones = scope.own(await uploadChunk(backend, 'float32', new Float32Array(width).fill(1)));
    const size = await pageRows(backend, Math.min(items.length, 2048), 2 * width);
    const [solved, own, sums] = [await floats(size * width), await floats(size * width), await floats(size)];
    const found = new Float32Array(items.length);
    for (let first = 0; first < items.length; first += size) {
      const rows = items.subarray(first, first + size);
      await backend.multiplyDenseRows({ left, rows, places, table: inverse, width, result: solved });
      await backend.multiplySparseRows({ left, rows, right, width, result: own });
      await backend.elementwise({ operation: 'multiply', left: solved, right: own, result: own });
      await backend.matrixProduct({
        rows: size,
        inner: width,
        columns: 1,
        left: own,
        right: ones,
        result: sums,
      });
      found.set(await backend.read(sums, 0, rows.length), first);
    }
    return found;
  });
}

/** Returns the diagonal that `EaseWeights` takes. */
async function invert(
  session: Session,
  bench: Bench,
  { train, profile }: RatingsSplit,
  members: Members,
  { matrix, lambda }: { matrix: Floats; lambda: number },
): Promise<Float32Array> {
  const codes = members.users ?? members.items;
  await fillGram(session, bench, train, members, matrix);
  const stage = `Inverting the matrix of ${formatCount(codes.length)} ${members.users ? 'users' : 'items'}`;
  const onProgress = (done: number): void => session.report({ stage, fraction: 0.1 + 0.9 * done });
  const own = await bench.backend.invertPositive({
    matrix,
    size: widthOf(members),
    ridge: lambda,
    onProgress,
  });
  const diagonal = members.users
    ? await leverages(bench, train, members, matrix)
    : own.slice(0, codes.length);
  const counts = profile[members.users ? 'userCounts' : 'itemCounts'].read();
  const isSound = (inflation: number): boolean => inflation > 0 && inflation < MOST_INFLATION;
  if (
    codes.every((code, at) => isSound(own[at]! * (counts[code]! + lambda))) &&
    (!members.users || diagonal.every((leverage) => isSound(1 / (1 - leverage))))
  )
    return diagonal;
  throw new InputError(
    `λ = ${lambda} is too small for this data: the weights would be lost in rounding. Raise λ.`,
  );
}

/**
 * The device keeps one inverse, for the next run too: only λ and the items change it. A model whose inverse has since
 * given way to another's makes it again.
 */
export async function learnWeights(
  session: Session,
  bench: Bench,
  split: RatingsSplit,
  { lambda, maxItems }: ModelParameters,
): Promise<EaseWeights> {
  const members = await chooseMembers(bench, split, maxItems);
  const width = widthOf(members);
  const key = JSON.stringify([split.key, lambda, members.items.length, !!members.users]);
  async function learnt(): Promise<{ matrix: Floats; diagonal: Float32Array }> {
    const held = await session.resident('inverse', width, async (scope) => ({
      matrix: scope.own(await bench.backend.allocate('float32', width * width)),
      diagonal: new Float32Array() as Float32Array,
      key: '',
    }));
    if (held.key === key) return held;
    held.key = '';
    held.diagonal = await invert(session, bench, split, members, { matrix: held.matrix, lambda });
    held.key = key;
    return held;
  }
  const { diagonal } = await learnt();
  return new EaseWeights(
    bench,
    { ...members, whole: async () => (await learnt()).matrix },
    diagonal,
    split.train,
  );
}
