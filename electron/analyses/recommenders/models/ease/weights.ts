// With X for who has what and P = (XᵀX + λI)⁻¹, the weight of item i for item j is −Pᵢⱼ / Pⱼⱼ. From the users' side,
// P = (I − M) / λ with M = Xᵀ·(XXᵀ + λI)⁻¹·X, and the weight is Mᵢⱼ / (1 − Mⱼⱼ). So either way it is an entry of a
// symmetric matrix, off its diagonal, times a scale for its column. M is never formed: histories go through its factors.
import type { HostCsr } from '../../../../common/arrays.ts';
import type { NativeBackend } from '../../../../common/backend/backend.ts';
import type { DeviceArray, DeviceCsr, Floats } from '../../../../common/backend/handles.ts';
import { INVERSE_TILE } from '../../../../common/backend/linear-ops.ts';
import { withScope, type Scope } from '../../../../common/backend/scope.ts';
import { uploadChunk } from '../../../../common/backend/upload-chunk.ts';
import type { UserRow } from '../../model.ts';
import { pageRows, toColumns, type Columns, type Page } from '../../score-pages.ts';
import { joinRows, smallMatrix } from '../../small-matrix.ts';
import { roundedUp } from '../../split/memory.ts';

/** What a model computes on, and where it keeps what its questions share. */
export interface Bench {
  backend: NativeBackend;
  keep<T>(slot: string, build: (scope: Scope) => Promise<T>): Promise<T>;
}

export interface Inverse {
  /** The items that are scored, ascending. They are the inverse's rows too, unless it has `users` for those. */
  items: Int32Array;
  users?: Int32Array;
  whole(): Promise<Floats>;
  /** From an inverse that is not on the device yet. */
  someRows?(scope: Scope, rows: Int32Array): Promise<Floats>;
}

export function widthOf({ users, items }: Pick<Inverse, 'users' | 'items'>): number {
  return roundedUp((users ?? items).length, INVERSE_TILE);
}

/** The place of each of `count` codes among `members`, or −1. */
export function placesOf(members: Int32Array, count: number): Int32Array {
  const places = new Int32Array(count).fill(-1);
  members.forEach((code, at) => (places[code] = at));
  return places;
}

export function byItem({ backend, keep }: Bench, byUser: HostCsr): Promise<DeviceCsr> {
  return keep('users of each item', (scope) =>
    withScope(backend, async (own) =>
      scope.own(
        await backend.transpose({
          matrix: own.own(await backend.uploadCsr({ ...byUser, values: undefined })),
        }),
      ),
    ),
  );
}

/** Writes a page of histories times the symmetric matrix to `table`. */
type Multiply = (left: DeviceCsr, rows: Int32Array, table: Floats) => Promise<void>;

export class EaseWeights {
  readonly bench: Bench;
  readonly inverse: Inverse;
  /** Each of these has one for each scored item. */
  readonly diagonal: Float32Array;
  readonly scales: Float32Array;
  /** The column of each item in a page of scores, or −1. */
  readonly places: Int32Array;
  readonly columns: Columns;
  readonly #byUser: HostCsr;

  /** Only the pattern of `byUser` counts. */
  constructor(bench: Bench, inverse: Inverse, diagonal: Float32Array, byUser: HostCsr) {
    this.bench = bench;
    this.inverse = inverse;
    this.diagonal = diagonal;
    this.scales = diagonal.map((value) => (inverse.users ? 1 / (1 - value) : -1 / value));
    this.places = placesOf(inverse.items, byUser.columns);
    const width = inverse.users ? inverse.items.length : widthOf(inverse);
    this.columns = { items: inverse.items, count: byUser.columns, width };
    this.#byUser = byUser;
  }

  /** Rows of `left` times the weights, before their scales, a page at a time. */
  async *pages(
    scope: Scope,
    left: HostCsr | UserRow[],
    rows: Int32Array,
    mostRows = Infinity,
  ): AsyncGenerator<Page> {
    const { backend } = this.bench;
    const { columns, inverse } = this;
    const { width } = columns;
    const histories = await this.#onDevice(scope, left);
    const withoutOwn = await toColumns(
      { backend, scope },
      columns,
      this.diagonal.map((value) => -value),
    );
    const size = await pageRows(
      backend,
      Math.min(rows.length, mostRows),
      width + (inverse.users ? 2 * widthOf(inverse) : 0),
    );
    const table = scope.own(await backend.allocate('float32', size * width));
    const multiply = await (inverse.users ? this.#throughUsers(scope, size) : this.#direct(scope, left));
    for (let first = 0; first < rows.length; first += size) {
      const some = rows.subarray(first, first + size);
      await multiply(histories, some, table);
      await backend.multiplySparseRows({
        left: histories,
        rows: some,
        right: withoutOwn,
        width,
        result: table,
        accumulate: true,
      });
      yield { table, rows: some };
    }
  }

  async #onDevice(scope: Scope, left: HostCsr | UserRow[]): Promise<DeviceCsr> {
    const { backend, keep } = this.bench;
    if (!Array.isArray(left)) return keep('histories', async (own) => own.own(await backend.uploadCsr(left)));
    const { offsets, indices, values } = joinRows(left);
    return smallMatrix({ backend, scope }, this.places.length, offsets, indices, values);
  }

  #placesOnDevice(scope: Scope, members: Int32Array, count: number): Promise<DeviceArray<'int32'>> {
    return uploadChunk(this.bench.backend, 'int32', placesOf(members, count)).then((places) =>
      scope.own(places),
    );
  }

  /** A few histories need only their own items' rows of a saved inverse. */
  async #direct(scope: Scope, given: HostCsr | UserRow[]): Promise<Multiply> {
    const [{ inverse }, { width }] = [this, this.columns];
    const isFew = Array.isArray(given) && inverse.someRows;
    const items = isFew
      ? Int32Array.from(new Set(joinRows(given).indices))
          .filter((item) => this.places[item]! >= 0)
          .sort()
      : inverse.items;
    const few = isFew
      ? await inverse.someRows!(
          scope,
          items.map((item) => this.places[item]!),
        )
      : undefined;
    const places = await this.#placesOnDevice(scope, items, this.places.length);
    return async (left, rows, result) =>
      this.bench.backend.multiplyDenseRows({
        left,
        rows,
        places,
        table: few ?? (await inverse.whole()),
        width,
        result,
      });
  }

  async #throughUsers(scope: Scope, size: number): Promise<Multiply> {
    const { bench, inverse } = this;
    const { backend } = bench;
    const width = widthOf(inverse);
    const users = await byItem(bench, this.#byUser);
    const places = await this.#placesOnDevice(scope, inverse.users!, users.columns);
    const shared = scope.own(await backend.allocate('float32', size * width));
    const solved = scope.own(await backend.allocate('float32', size * width));
    return async (left, rows, result) => {
      await backend.multiplySparseRows({
        left,
        rows,
        right: users,
        places,
        width,
        result: shared,
        inOrder: true,
      });
      await backend.matrixProduct({
        rows: width,
        inner: width,
        columns: size,
        left: await inverse.whole(),
        right: shared,
        transposeRight: true,
        result: solved,
      });
      await backend.multiplyDenseRows({
        left: users,
        rows: inverse.items,
        places,
        table: solved,
        width: size,
        transposeResult: true,
        result,
      });
    };
  }
}
