import type { Dataset } from '../../common/dataset.ts';
import { formatFloat32 } from '../../common/datasets/profile.ts';
import type { Monitor } from '../../common/progress.ts';
import { rowBatches } from '../../common/table-batches.ts';
import type { Column, Row, StreamedTable } from '../../common/table.ts';
import { domainTable, rowsTable } from './dataset-tables.ts';
import { graphmlTypes, type GraphmlType } from './graphml-types.ts';
import { escapeMarkup } from './markup.ts';
import { distinctlyNamed } from './write-table.ts';

/** The vertices or the edges. A row's first cells are the element's own `fields`, and the rest its data. */
type Part = StreamedTable & { name: 'node' | 'edge'; fields: string[]; types: GraphmlType[] };

function keys({ name: element, fields, columns, types }: Part): string {
  const key = ({ name }: Column, at: number): string =>
    `  <key id="${element[0]}${at}" for="${element}" attr.name="${escapeMarkup(name)}" attr.type="${types[fields.length + at]}"/>\n`;
  return distinctlyNamed(columns.slice(fields.length)).map(key).join('');
}

function element({ name, fields, columns, types }: Part, row: Row): string {
  const opening = `    <${name}${fields.map((field, at) => ` ${field}="${escapeMarkup(String(row[at]))}"`).join('')}`;
  let data = '';
  for (let at = fields.length; at < row.length; at++) {
    const cell = row[at];
    if (cell === null || Number.isNaN(cell)) continue;
    const given = columns[at]!.type === 'float32' ? formatFloat32(Number(cell)) : escapeMarkup(String(cell));
    const text = types[at] === 'boolean' ? given.toLowerCase() : given;
    data += `<data key="${name[0]}${at - fields.length}">${text}</data>`;
  }
  return data ? `${opening}>${data}</${name}>\n` : `${opening}/>\n`;
}

/** The keys come before the rows, so a first look at the table finds their types. */
async function partOf(name: Part['name'], fields: string[], open: () => StreamedTable): Promise<Part> {
  return { ...open(), name, fields, types: await graphmlTypes(open(), fields.length) };
}

/** Every vertex, and every row as an edge: repeats, loops and the order of its ends stay as they were given. */
export async function* graphmlPieces(dataset: Dataset, monitor: Monitor): AsyncGenerator<string> {
  const parts = [
    await partOf('node', ['id'], () => domainTable(dataset, 'vertices')),
    await partOf('edge', ['source', 'target'], () => rowsTable(dataset)),
  ];
  yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n';
  yield* parts.map(keys);
  yield `  <graph edgedefault="${dataset.record.directed ? 'directed' : 'undirected'}">\n`;
  const total = dataset.ids('vertices').length + dataset.record.rows;
  let written = 0;
  for (const part of parts) {
    for await (const rows of rowBatches(part.batches)) {
      yield rows.map((row) => element(part, row)).join('');
      monitor.report({ stage: 'Writing the graph', fraction: (written += rows.length) / total });
    }
  }
  yield '  </graph>\n</graphml>\n';
}
