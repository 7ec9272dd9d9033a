import type { Session } from '../../analyses/analysis.ts';
import { distinctTitles, exactCount, type OpenColumn } from '../../common/conditions/columns.ts';
import { namingKeys } from '../../common/datasets/table-columns.ts';
import type { Cell, StreamedTable } from '../../common/table.ts';
import { selectLines, type Selection, type TableRequest } from '../datasets/table.ts';
import { pagedTexts, tableOfColumns, type StoredColumn } from './dataset-tables.ts';

/** With more cells than this, a column is read a piece at a time, so that a wide table is never held whole. */
const MOST_HELD_CELLS = 1 << 27;

function storedColumn(name: string, column: OpenColumn, { lines }: Selection, held: number): StoredColumn {
  const { texts, exact, isMoment } = column;
  const values = column.read(0, lines ? held : 0);
  const textOf = texts && pagedTexts(texts);
  const cellOf = (value: number, line: number): Cell =>
    textOf ? textOf(value) : (exactCount(column, value, line) ?? value);
  return {
    name,
    type: exact ? 'count' : values instanceof Float32Array ? 'float32' : column.type,
    isMoment,
    read: (start, count) =>
      lines
        ? Array.from(lines.subarray(start, start + count), (line) =>
            cellOf(line < held ? values[line]! : column.read(line, 1)[0]!, line),
          )
        : Array.from(column.read(start, count), (value, at) => cellOf(value, start + at)),
  };
}

/** Every line of a query. Vertices have their ids and their display names first. */
export async function queryTable(session: Session, request: TableRequest): Promise<StreamedTable> {
  const { of = 'vertices', columns: shown } = request.query;
  const selection = await selectLines(session, request);
  const first = of === 'vertices' ? namingKeys(session.dataset.record, of) : [];
  const columns = [...new Set([...first, ...shown])].map(selection.open);
  const held = Math.min(selection.length, Math.floor(MOST_HELD_CELLS / columns.length));
  const stored = distinctTitles(columns).map((title, at) =>
    storedColumn(at === 0 && of === 'vertices' ? 'id' : title, columns[at]!, selection, held),
  );
  return tableOfColumns(stored, selection.lines?.length ?? selection.length);
}
