import type { Session } from '../../analyses/analysis.ts';
import {
  exactCount,
  openVertexColumn,
  type VertexColumn,
} from '../../analyses/graph/vertices/open-column.ts';
import { selectVertices } from '../../analyses/graph/vertices/table.ts';
import type { StringTable } from '../../common/dataset.ts';
import { distinctTitles } from '../../analyses/graph/vertices/columns.ts';
import type { VertexQuery } from '../../common/graphs/vertex-table.ts';
import type { StreamedTable } from '../../common/table.ts';
import { pagedTexts, tableOfColumns, type StoredColumn } from './dataset-tables.ts';

/** With more cells than this, a column is read a cell at a time, so that a wide table is never held whole. */
const MOST_HELD_CELLS = 1 << 26;

function textColumn(name: string, texts: StringTable, codeAt: (row: number) => number): StoredColumn {
  const textOf = pagedTexts(texts);
  return {
    name,
    type: 'text',
    read: (start, count) => Array.from({ length: count }, (_, at) => textOf(codeAt(start + at))),
  };
}

function storedColumn(name: string, column: VertexColumn, selected: Int32Array, held: number): StoredColumn {
  const values = column.read(0, held);
  const valueAt = (row: number): number =>
    selected[row]! < held ? values[selected[row]!]! : column.read(selected[row]!, 1)[0]!;
  if (column.texts) return textColumn(name, column.texts, valueAt);
  if (column.exact) {
    const countAt = (row: number): number | bigint =>
      exactCount(column, valueAt(row), selected[row]!) ?? valueAt(row);
    return {
      name,
      type: 'count',
      read: (start, count) => Array.from({ length: count }, (_, at) => countAt(start + at)),
    };
  }
  const type = column.type === 'integer' ? 'integer' : values instanceof Float32Array ? 'float32' : 'number';
  return {
    name,
    type,
    read: (start, count) => Array.from({ length: count }, (_, at) => valueAt(start + at)),
  };
}

/** Every row of a query, with the id and the display name first. */
export async function vertexTable(session: Session, query: VertexQuery): Promise<StreamedTable> {
  const { record } = session.dataset;
  const ids = session.dataset.ids('vertices');
  const selected = await selectVertices(session, query);
  const names = record.nameAttributes?.vertices;
  const keys = new Set([...(names === undefined ? [] : [`attribute/${names}`]), ...query.columns]);
  const columns = [...keys].map((key) => openVertexColumn(session, key));
  const held = Math.min(ids.length, Math.floor(MOST_HELD_CELLS / keys.size));
  const stored = distinctTitles(columns).map((title, at) =>
    storedColumn(title, columns[at]!, selected, held),
  );
  return tableOfColumns([textColumn('id', ids, (row) => selected[row]!), ...stored], selected.length);
}
