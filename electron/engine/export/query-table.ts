import type { Session } from '../../analyses/analysis.ts';
import { distinctTitles } from '../../common/conditions/columns.ts';
import { namingKeys } from '../../common/datasets/table-columns.ts';
import type { StreamedTable } from '../../common/table.ts';
import { selectLines, type TableRequest } from '../datasets/table.ts';
import { exportedColumn, tableOfColumns } from './dataset-tables.ts';

/** With more cells than this, a column is read a piece at a time, so that a wide table is never held whole. */
const MOST_HELD_CELLS = 1 << 27;

/** Every line of a query. Vertices have their ids and their display names first. */
export async function queryTable(session: Session, request: TableRequest): Promise<StreamedTable> {
  const { of = 'vertices', columns: shown } = request.query;
  const { length, lines, open } = await selectLines(session, request);
  const first = of === 'vertices' ? namingKeys(session.dataset.record, of) : [];
  const columns = [...new Set([...first, ...shown])].map(open);
  const held = Math.min(length, Math.floor(MOST_HELD_CELLS / columns.length));
  const stored = distinctTitles(columns).map((title, at) =>
    exportedColumn(at === 0 && of === 'vertices' ? 'id' : title, columns[at]!, lines, held),
  );
  return tableOfColumns(stored, lines?.length ?? length);
}
