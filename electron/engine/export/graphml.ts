import type { Dataset } from '../../common/dataset.ts';
import { formatFloat32 } from '../../common/datasets/profile.ts';
import type { Monitor } from '../../common/progress.ts';
import type { Column, Row } from '../../common/table.ts';
import { domainTable, rowsTable } from './dataset-tables.ts';
import { escapeMarkup } from './markup.ts';
import { distinctlyNamed } from './write-table.ts';

function keys(element: 'node' | 'edge', columns: Column[]): string {
  const key = ({ name, type }: Column, at: number): string =>
    `  <key id="${element[0]}${at}" for="${element}" attr.name="${escapeMarkup(name)}" attr.type="${type === 'text' ? 'string' : 'double'}"/>\n`;
  return distinctlyNamed(columns).map(key).join('');
}

/** The row's first cells are the element's own `fields`, and the rest its data. */
function element(name: 'node' | 'edge', fields: string[], columns: Column[], row: Row): string {
  const opening = `    <${name}${fields.map((field, at) => ` ${field}="${escapeMarkup(String(row[at]))}"`).join('')}`;
  let data = '';
  for (let at = fields.length; at < row.length; at++) {
    const cell = row[at];
    if (cell === null || Number.isNaN(cell)) continue;
    const text = columns[at]!.type === 'float32' ? formatFloat32(Number(cell)) : escapeMarkup(String(cell));
    data += `<data key="${name[0]}${at - fields.length}">${text}</data>`;
  }
  return data ? `${opening}>${data}</${name}>\n` : `${opening}/>\n`;
}

/** Every vertex, and every row as an edge: repeats, loops and the order of its ends stay as they were given. */
export async function* graphmlPieces(dataset: Dataset, monitor: Monitor): AsyncGenerator<string> {
  const parts = [
    { name: 'node' as const, fields: ['id'], ...domainTable(dataset, 'vertices') },
    { name: 'edge' as const, fields: ['source', 'target'], ...rowsTable(dataset) },
  ];
  yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n';
  for (const { name, fields, columns } of parts) yield keys(name, columns.slice(fields.length));
  yield `  <graph edgedefault="${dataset.record.directed ? 'directed' : 'undirected'}">\n`;
  const total = dataset.ids('vertices').length + dataset.record.rows;
  let written = 0;
  for (const { name, fields, columns, batches } of parts) {
    for await (const rows of batches) {
      yield rows.map((row) => element(name, fields, columns, row)).join('');
      monitor.report({ stage: 'Writing the graph', fraction: (written += rows.length) / total });
    }
  }
  yield '  </graph>\n</graphml>\n';
}
