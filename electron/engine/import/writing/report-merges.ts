import { CHUNK_LENGTH } from '../../../common/arrays.ts';
import type { DatasetRecord } from '../../../common/dataset.ts';
import { repeatedRows } from '../../../common/graphs/direction.ts';
import { LISTED_LINES } from '../../../common/import/report.ts';
import type { Host } from '../../devices/native/host.ts';
import type { MergedRows } from '../../project/storage/write-dataset.ts';
import type { PairList } from '../../devices/native/pair-list.ts';
import type { Reason } from '../report-builder.ts';

function firstSelfLoops({ from, to }: PairList): number[] {
  const rows: number[] = [];
  for (let start = 0; start < from.length && rows.length < LISTED_LINES; start += CHUNK_LENGTH) {
    const count = Math.min(CHUNK_LENGTH, from.length - start);
    const [sources, targets] = [from.read(start, count), to.read(start, count)];
    for (let at = 0; at < count && rows.length < LISTED_LINES; at++) {
      if (sources[at] === targets[at]) rows.push(start + at);
    }
  }
  return rows;
}

/** Finds a dataset's self-loops and repeats. `add` gets how many there are of each, and the first rows. */
export function reportMerges(
  host: Host,
  record: DatasetRecord,
  { pairs, matrix, arcs }: MergedRows,
  add: (reason: Reason, count: number, rows: number[]) => void,
): void {
  const isGraph = record.kind === 'graph';
  if (isGraph && record.summary.selfLoops > 0)
    add('self-loop', record.summary.selfLoops, firstSelfLoops(pairs));
  const repeats = isGraph ? repeatedRows(record, record.directed === true) : record.rows - matrix.entries;
  if (repeats === 0) return;
  const rows = host.call<number[]>('repeatedRows', {
    ...pairs,
    merged: record.directed ? arcs : matrix,
    undirected: isGraph && !record.directed,
    withoutLoops: isGraph,
    limit: Math.min(repeats, LISTED_LINES),
  });
  add(!isGraph ? 'repeated-pair' : record.directed ? 'repeated-arc' : 'repeated-edge', repeats, rows);
}
