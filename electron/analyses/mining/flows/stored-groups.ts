// The rows of a run's groups: all of them in one array, by rank and then by time, and where each group starts.
import { chunksOf } from '../../../common/arrays.ts';
import { InputError } from '../../../common/errors.ts';
import type { ColumnBatch, StreamedTable } from '../../../common/table.ts';
import type { ArrayStore, Session } from '../../analysis.ts';
import { exportedRowColumns } from '../evidence/row-table.ts';

const ROWS = 'group-rows';
const STARTS = 'group-starts';

export function storeGroups(arrays: ArrayStore, groups: Int32Array[]): void {
  const starts = new Int32Array(groups.length + 1);
  groups.forEach(({ length }, at) => (starts[at + 1] = starts[at]! + length));
  const rows = new Int32Array(starts.at(-1)!);
  groups.forEach((own, at) => rows.set(own, starts[at]));
  arrays.create(STARTS, 'int32', [starts.length]).write(0, starts);
  arrays.create(ROWS, 'int32', [rows.length]).write(0, rows);
}

function arraysOf({ openRun, dataset }: Session, runId: string): ArrayStore {
  const { record, arrays } = openRun(runId);
  if (record.datasetId !== dataset.record.id || !arrays.has(STARTS))
    throw new InputError(`${record.name} found no flows in ${dataset.record.name}.`);
  return arrays;
}

export function rowsOfGroup(session: Session, runId: string, rank: number): Int32Array {
  const arrays = arraysOf(session, runId);
  const starts = arrays.open(STARTS, 'int32');
  if (rank >= starts.length) throw new InputError(`That run has no group ${rank}.`);
  const [start, end] = starts.read(rank - 1, 2);
  return arrays.open(ROWS, 'int32').read(start, end! - start!);
}

export function groupRowsTable(session: Session, runId: string): StreamedTable {
  const arrays = arraysOf(session, runId);
  const [starts, all] = [arrays.open(STARTS, 'int32').read(), arrays.open(ROWS, 'int32')];
  const columns = exportedRowColumns(session.dataset);
  function* batches(): Generator<ColumnBatch> {
    let rank = 0;
    for (const [rows, start] of chunksOf(all, session.cancel)) {
      const ranks = rows.map((_, at) => (start + at === starts[rank] ? ++rank : rank));
      yield { length: rows.length, columns: [ranks, ...columns.map(({ cellsAt }) => cellsAt(rows))] };
    }
  }
  return {
    columns: [{ name: 'group', type: 'integer' }, ...columns],
    batches: batches(),
    rowCount: all.length,
  };
}
