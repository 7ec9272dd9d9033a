import type { UserRow } from '../../../analyses/recommenders/model.ts';
import { countingTo, joinRows } from '../../../analyses/recommenders/small-matrix.ts';
import type { ProductViews, SparseProduct } from '../../../analyses/recommenders/sparse-products.ts';
import type { HostCsr } from '../../../common/arrays.ts';
import type { Resource } from '../../../common/backend/handles.ts';
import type { Scope } from '../../../common/backend/scope.ts';
import { nativeReleaser, withHostScope } from '../../devices/native/addon.ts';
import type { Host } from '../../devices/native/host.ts';
import { MappedArray } from '../../devices/native/mapped-array.ts';

function matrixOf(scope: Scope, rows: UserRow[], columns: number): object {
  const { offsets, indices, values } = joinRows(rows);
  return {
    columns,
    offsets: scope.own(MappedArray.from('int64', BigInt64Array.from(offsets, BigInt))),
    indices: scope.own(MappedArray.from('int32', indices)),
    values: scope.own(MappedArray.from('float32', values)),
  };
}

/** `hostSteps` is that of a backend other than the CPU. */
export function productViews(host: Host, session: Scope, hostSteps: Set<string> | undefined): ProductViews {
  // Checking a matrix can take longer than a page of its product, so the last one in each role stays checked.
  const last = new Map<string, { source: object; checked: Resource }>();
  function checked(role: string, source: object): Resource {
    const held = last.get(role);
    if (held?.source === source) return held.checked;
    if (held) nativeReleaser.release(held.checked);
    last.set(role, { source, checked: session.own(host.call<Resource>('uploadCsr', source)) });
    return last.get(role)!.checked;
  }

  function multiply(operation: string, request: SparseProduct & { skip?: HostCsr }, results: object): void {
    hostSteps?.add('multiplying sparse matrices');
    withHostScope((scope) => {
      const { left, right, skip } = request;
      host.call(operation, {
        ...request,
        left: checked('left', Array.isArray(left) ? matrixOf(scope, left, right.rows) : left),
        right: checked('right', right),
        skip: skip && checked('skip', skip),
        ...results,
      });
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
    identity(size) {
      const offsets = new BigInt64Array(size + 1).map((_, at) => BigInt(at));
      return {
        rows: size,
        columns: size,
        entries: size,
        offsets: session.own(MappedArray.from('int64', offsets)),
        indices: session.own(MappedArray.from('int32', countingTo(size))),
      };
    },
  };
}
