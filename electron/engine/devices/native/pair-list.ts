import type { MergeRule } from '../../../analyses/recommenders/split/parameters.ts';
import type { HostArray } from '../../../common/arrays.ts';
import type { DeviceCsr } from '../../../common/backend/handles.ts';
import { endpointDomains, type Dataset } from '../../../common/dataset.ts';
import type { Host } from './host.ts';
import { mappedCsr, type MappedCsr } from './mapped-array.ts';

/** Rows as given: unordered, and with repeats. */
export interface PairList {
  rows: number;
  columns: number;
  from: HostArray<'int32'>;
  to: HostArray<'int32'>;
  values?: HostArray<'float32'>;
  /** They decide which of some repeats is the last. */
  times?: HostArray<'float64'>;
}

/** The rows whose entry in `parts` is `part`. */
export interface PartChoice {
  parts: HostArray<'uint8'>;
  part: number;
}

export function pairsOf(dataset: Dataset): PairList {
  const [rows, columns] = endpointDomains(dataset.record.kind).map((domain) => dataset.ids(domain).length);
  const { from, to, value: values, time: times } = dataset;
  return { rows: rows!, columns: columns!, from, to, values, times };
}

export function groupRows(host: Host, pairs: PairList, merge: MergeRule, only?: PartChoice): MappedCsr {
  return host.matrix('groupRows', { ...pairs, merge, ...only });
}

export function simpleGraph(host: Host, pairs: PairList): { adjacency: MappedCsr; selfLoops: number } {
  const { adjacency, selfLoops } = host.call<{ adjacency: DeviceCsr; selfLoops: number }>(
    'simpleGraph',
    pairs,
  );
  return { adjacency: mappedCsr(adjacency), selfLoops };
}
