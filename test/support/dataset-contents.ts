import { asRows } from '../../electron/common/table-batches.ts';
import { domainTable, rowsTable } from '../../electron/engine/export/dataset-tables.ts';

function objectsOf({ columns, batches }) {
  return [...batches]
    .flatMap(asRows)
    .map((row) => Object.fromEntries(columns.map(({ name }, at) => [name, row[at]])));
}

/** A graph's rows and vertices, each as an object of its columns. */
export function contentsOf(sandbox, { id }) {
  return sandbox.read((reader) => ({
    rows: objectsOf(rowsTable(reader.dataset(id))),
    vertices: objectsOf(domainTable(reader.dataset(id), 'vertices')),
  }));
}
