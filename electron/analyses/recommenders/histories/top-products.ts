// The largest entries in rows of a sparse product. The host sums only the entries that there are. A GPU is so much
// faster that it wins by writing out whole rows, unless they are nearly empty.
import type { HostCsr } from '../../../common/arrays.ts';
import type { TopLists } from '../../../common/backend/als-ops.ts';
import type { Backend } from '../../../common/backend/backend.ts';
import type { Floats } from '../../../common/backend/handles.ts';
import { placeCsr } from '../../../common/backend/placement.ts';
import { Scope } from '../../../common/backend/scope.ts';
import { uploadChunk } from '../../../common/backend/upload-chunk.ts';
import type { Session } from '../../analysis.ts';
import {
  PAGE_SLOTS,
  pageRows,
  rankPages,
  toColumns,
  type Columns,
  type OnDevice,
  type Page,
} from '../score-pages.ts';
import { countingTo } from '../small-matrix.ts';
import type { TopProducts } from '../sparse-products.ts';
import { LEAST_GPU_TERMS } from '../split/memory.ts';
import { MAX_LIST_LENGTH } from '../traits.ts';

/** On the host: enough for progress to move, where the rows are many. */
const HOST_PAGES = 32;
const LEAST_HOST_ROWS = 256;
/** A product that is emptier than this stays on the host. */
const MOST_CELLS_A_TERM = 20;

type WholeProduct = TopProducts & { left: HostCsr };

function suitsGpu(request: TopProducts): request is WholeProduct {
  const { left, right, rows, k, window, base } = request;
  if (Array.isArray(left) || window || base || k > MAX_LIST_LENGTH) return false;
  const terms = (left.entries / left.rows) * (right.entries / right.rows);
  return rows.length * terms >= LEAST_GPU_TERMS && right.columns <= MOST_CELLS_A_TERM * terms;
}

/** Makes a page cosines, with NaN on the diagonal. The divisors are a product of two terms: norm × norm + 1 × shrink. */
async function cosinesOf(
  on: OnDevice,
  columns: Columns,
  size: number,
  { norms, shrink }: NonNullable<TopProducts['cosines']>,
): Promise<(page: Page) => Promise<void>> {
  const [{ backend, scope }, { width }] = [on, columns];
  const floats = async (values: Float32Array): Promise<Floats> =>
    scope.own(await uploadChunk(backend, 'float32', values));
  const across = new Float32Array(2 * width).fill(shrink);
  across.set(norms);
  const [down, right] = [await floats(new Float32Array(2 * size).fill(1)), await floats(across)];
  const divisors = scope.own(await backend.allocate('float32', size * width));
  const diagonal = await toColumns(on, columns, new Float32Array(width).fill(NaN));
  return async ({ table, rows }) => {
    await backend.write(
      down,
      0,
      Float32Array.from(rows, (row) => norms[row]!),
    );
    await backend.matrixProduct({
      rows: size,
      inner: 2,
      columns: width,
      left: down,
      transposeLeft: true,
      right,
      result: divisors,
    });
    await backend.elementwise({ operation: 'divide', left: table, right: divisors, result: table });
    await backend.multiplySparseRows({
      left: diagonal,
      rows,
      right: diagonal,
      width,
      result: table,
      accumulate: true,
    });
  };
}

async function* pagesOf(on: OnDevice, columns: Columns, request: WholeProduct): AsyncGenerator<Page> {
  const [{ backend, scope }, { width }] = [on, columns];
  const [left, right] = [
    scope.own(await placeCsr(backend, request.left)),
    scope.own(await placeCsr(backend, request.right)),
  ];
  const size = await pageRows(
    backend,
    Math.min(request.rows.length, PAGE_SLOTS / request.k),
    (request.cosines ? 2 : 1) * width,
  );
  const table = scope.own(await backend.allocate('float32', size * width));
  const divide = request.cosines && (await cosinesOf(on, columns, size, request.cosines));
  for (let first = 0; first < request.rows.length; first += size) {
    const rows = request.rows.subarray(first, first + size);
    await backend.multiplySparseRows({ left, rows, right, width, result: table, inOrder: true });
    await divide?.({ table, rows });
    // x ÷ x × x makes NaN of the zeros, which are not kept.
    await backend.elementwise({
      operation: 'divide',
      left: table,
      right: table,
      factor: table,
      result: table,
    });
    yield { table, rows };
  }
}

/** Each score is packed under its column in one word, and the −1 that end a short list sort last. */
function sortByColumn({ items, scores }: TopLists, k: number): void {
  const words = new Int32Array(2 * k);
  const [pairs, bits] = [
    new BigUint64Array(words.buffer),
    new Int32Array(scores.buffer, scores.byteOffset, scores.length),
  ];
  for (let start = 0; start < items.length; start += k) {
    for (let at = 0; at < k; at++) {
      words[2 * at] = bits[start + at]!;
      words[2 * at + 1] = items[start + at]!;
    }
    pairs.sort();
    for (let at = 0; at < k; at++) {
      bits[start + at] = words[2 * at]!;
      items[start + at] = words[2 * at + 1]!;
    }
  }
}

export async function* topProductsOnDevice(
  backend: Backend,
  request: WholeProduct,
): AsyncGenerator<TopLists> {
  const on = { backend: backend.native('multiplying sparse matrices'), scope: new Scope(backend) };
  const width = request.right.columns;
  const columns = { items: countingTo(width), count: width, width };
  try {
    for await (const lists of rankPages(on, pagesOf(on, columns, request), columns, request)) {
      if (request.byColumn) sortByColumn(lists, request.k);
      yield lists;
    }
  } finally {
    on.scope.release();
  }
}

/** A page of rows at a time. */
export async function* topProducts(
  { backend, views }: Session,
  request: TopProducts,
): AsyncGenerator<TopLists> {
  if (backend.name === 'cuda' && suitsGpu(request)) return yield* topProductsOnDevice(backend, request);
  const { rows, k } = request;
  const size = Math.ceil(Math.min(Math.max(rows.length / HOST_PAGES, LEAST_HOST_ROWS), PAGE_SLOTS / k));
  for (let first = 0; first < rows.length; first += size)
    yield views.topProducts({ ...request, rows: rows.subarray(first, first + size) });
}
