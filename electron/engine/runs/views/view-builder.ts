import type { SamplingViews } from '../../../analyses/graph/sampling/views.ts';
import type { DeviceCsr, DeviceArray } from '../../../common/backend/handles.ts';
import type { Scope } from '../../../common/backend/scope.ts';
import type { Host } from '../../devices/native/host.ts';
import { mappedCsr, MappedArray } from '../../devices/native/mapped-array.ts';

/** Returns what a slot holds, building it first if the slot was last filled for another key. */
export type ViewBuilder = <T>(slot: string, key: unknown, build: (host: Host, scope: Scope) => T) => T;

/** Takes over the lists that a call makes, and the type of each entry. */
export function ownTypedLists(
  host: Host,
  scope: Scope,
  name: string,
  fields: object,
): ReturnType<SamplingViews['typedLists']> {
  const { matrix, types, weights } = host.call<{
    matrix: DeviceCsr;
    types: DeviceArray<'int32'>;
    weights?: DeviceArray<'float64'>;
  }>(name, fields);
  return {
    matrix: scope.own(mappedCsr(matrix)),
    types: scope.own(new MappedArray(types)),
    weights: weights && scope.own(new MappedArray(weights)),
  };
}
