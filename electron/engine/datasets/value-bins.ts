import type { HostArray } from '../../common/arrays.ts';
import type { CancelFlag } from '../../common/cancel-flag.ts';
import { withHost } from '../devices/native/host.ts';

/** An empty one has a `least` above its `most`. */
export interface ValueBin {
  count: number;
  least: number;
  most: number;
}

/** The values below the first edge, and then those from each edge up to the next. NaN is in no bin. */
export function countInBins(
  values: HostArray<'float32' | 'float64'>,
  edges: number[],
  cancel: CancelFlag,
): ValueBin[] {
  const fields = { values, isDouble: values.dtype === 'float64', edges: new Float64Array(edges) };
  return withHost(cancel, (host) => host.call<ValueBin[]>('countInBins', fields));
}

export function rangeOf(values: HostArray<'float32' | 'float64'>, cancel: CancelFlag): ValueBin {
  return countInBins(values, [], cancel)[0]!;
}
