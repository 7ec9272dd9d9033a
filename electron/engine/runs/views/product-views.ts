import type { ProductViews, SparseProduct } from '../../../analyses/recommenders/sparse-products.ts';
import { Scope } from '../../../common/backend/scope.ts';
import { withHostScope } from '../../devices/native/addon.ts';
import type { Host } from '../../devices/native/host.ts';
import { MappedArray } from '../../devices/native/mapped-array.ts';

function matrixOf(scope: Scope, rows: Int32Array[], columns: number): object {
  const offsets = new BigInt64Array(rows.length + 1);
  rows.forEach(({ length }, row) => (offsets[row + 1] = offsets[row]! + BigInt(length)));
  const indices = new Int32Array(Number(offsets.at(-1)));
  rows.forEach((row, at) => indices.set(row, Number(offsets[at])));
  return {
    columns,
    offsets: scope.own(MappedArray.from('int64', offsets)),
    indices: scope.own(MappedArray.from('int32', indices)),
  };
}

/** `hostSteps` is that of a backend other than the CPU. */
export function productViews(host: Host, hostSteps: Set<string> | undefined): ProductViews {
  function multiply(operation: string, request: SparseProduct, results: object): void {
    hostSteps?.add('multiplying sparse matrices');
    withHostScope((scope) => {
      const left = Array.isArray(request.left)
        ? matrixOf(scope, request.left, request.right.rows)
        : request.left;
      host.call(operation, { ...request, left, ...results });
    });
  }

  return {
    topProducts(request) {
      const length = request.rows.length * request.k;
      const lists = { items: new Int32Array(length), scores: new Float32Array(length) };
      multiply('topProducts', request, lists);
      return lists;
    },
    productEntries(request) {
      const values = new Float32Array(request.rows.length);
      multiply('productEntries', request, { values });
      return values;
    },
  };
}
