import { ensure, type Call } from '../runtime/call.ts';
import type { GpuArray } from '../runtime/gpu-array.ts';
import type { GpuCsr } from '../runtime/gpu-csr.ts';

/** `count` nodes' lists, each cut into `typeCount` ranges. Neither the nodes nor the types have been checked. */
export interface NodeLists {
  matrix: GpuCsr;
  types?: GpuArray<'int32'>;
  typeCount: number;
  nodes?: GpuArray<'int32'>;
  count: number;
  ranges: number;
}

/** A negative node comes out too large. */
export const nodeSource = `fn node_of(range: u32) -> u32 {
  let at = range / params.type_count;
  return select(at, u32(nodes(at)), has_nodes);
}`;

export function listsOf(call: Call): NodeLists {
  const [matrix, nodes] = [call.csr('matrix'), call.optionalArray('nodes', 'int32')];
  const types = call.optionalArray('types', 'int32', matrix.entries);
  const typeCount = call.has('typeCount') ? call.index('typeCount', 1) : 1;
  const count = nodes?.length ?? matrix.rows;
  ensure(count * typeCount < 2 ** 31 - 1, 'Nodes × types must be below 2^31');
  return { matrix, types, typeCount, nodes, count, ranges: count * typeCount };
}
