import type { MergeRule } from '../../common/descriptors/als.ts';
import type { HostArray } from '../../common/arrays.ts';
import type { DeviceCsr } from '../../common/backend/handles.ts';
import { endpointDomains, type Dataset } from '../../common/dataset.ts';
import type { Host } from '../native/host.ts';
import { mappedCsr, type MappedCsr } from '../native/mapped-array.ts';

/** Rows as given: unordered, and with repeats. */
export interface PairList {
  rows: number;
  columns: number;
  from: HostArray<'int32'>;
  to: HostArray<'int32'>;
  values?: HostArray<'float32'>;
}

export function pairsOf(dataset: Dataset): PairList {
  const [rows, columns] = endpointDomains(dataset.record.kind).map((domain) => dataset.ids(domain).length);
  return { rows: rows!, columns: columns!, from: dataset.from, to: dataset.to, values: dataset.value };
}

export function groupRows(host: Host, pairs: PairList, merge: MergeRule): MappedCsr {
  return mappedCsr(host.call<DeviceCsr>('groupRows', { ...pairs, merge }));
}

export function simpleGraph(host: Host, pairs: PairList): { adjacency: MappedCsr; selfLoops: number } {
  const { adjacency, selfLoops } = host.call<{ adjacency: DeviceCsr; selfLoops: number }>(
    'simpleGraph',
    pairs,
  );
  return { adjacency: mappedCsr(adjacency), selfLoops };
}
