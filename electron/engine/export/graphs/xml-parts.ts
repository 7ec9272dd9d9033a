// What GraphML and GEXF both hold: every vertex with its attributes and results, and every row as an edge. Repeats,
// loops and the order of an edge's ends stay as they were given.
import type { Session } from '../../../analyses/analysis.ts';
import { vertexColumnsOf } from '../../../analyses/graph/vertices/columns.ts';
import { openVertexColumn } from '../../../analyses/graph/vertices/open-column.ts';
import { formatFloat32 } from '../../../common/datasets/profile.ts';
import type { Monitor } from '../../../common/progress.ts';
import type { RunRecord } from '../../../common/run.ts';
import { asColumns, piecesOf, plainCells } from '../../../common/table-batches.ts';
import type { ColumnCells, ColumnType, StreamedTable } from '../../../common/table.ts';
import { exportedColumn, idColumn, rowsTable, tableOfColumns } from '../dataset-tables.ts';
import { escapeMarkup } from '../markup.ts';
import { distinctlyNamed } from '../write-table.ts';
import { xmlTypes, type XmlType } from './xml-types.ts';

/** Escaped, or undefined where there is no value. */
export type Texts = (string | undefined)[];

/** The vertices or the edges. */
export interface Part {
  /** The columns after the id, or after the source and the target. */
  data: { name: string; type: XmlType }[];
  /** `spell` is given each one's id or ends, and its data. */
  elements(spell: (own: Texts, data: Texts) => string): AsyncGenerator<string>;
}

export interface GraphParts {
  isDirected: boolean;
  nodes: Part;
  edges: Part;
  /** Places in the vertices' data: of the latest layout's x and y, and of the display name. */
  position?: [x: number, y: number];
  name?: number;
}

const PIECE_CELLS = 1 << 13;

function textsOf(cells: ColumnCells, type: ColumnType, declared: XmlType): Texts {
  const plain = plainCells(cells);
  const texts: Texts = [];
  for (let row = 0; row < plain.length; row++) {
    const cell = plain[row];
    if (cell === null || Number.isNaN(cell)) texts.push(undefined);
    else if (type === 'float32') texts.push(formatFloat32(Number(cell)));
    else texts.push(escapeMarkup(declared === 'boolean' ? String(cell).toLowerCase() : String(cell)));
  }
  return texts;
}

export async function graphParts(
  session: Session,
  runs: readonly RunRecord[],
  monitor: Monitor,
): Promise<GraphParts> {
  const { dataset } = session;
  const { record } = dataset;
  const ids = dataset.ids('vertices');
  const columns = vertexColumnsOf(record, runs).filter(
    ({ source, runId }) => runId || source.type === 'attribute',
  );
  // Other programs look for names such as "x", so the latest run has the plain one, unless an attribute does.
  const names = columns.map((column) => {
    const rivals = columns.filter(({ title }) => title.toLowerCase() === column.title.toLowerCase());
    return rivals.at(-1) === column && rivals.every(({ runId }) => runId) ? column.title : column.fullTitle;
  });
  const vertices = (): StreamedTable =>
    tableOfColumns(
      [
        idColumn('id', ids),
        ...columns.map(({ key }, at) => exportedColumn(names[at]!, openVertexColumn(session, key))),
      ],
      ids.length,
    );

  let written = 0;
  /** The declarations come before the elements, so a first look at the table finds the types. */
  async function partOf(first: number, open: () => StreamedTable): Promise<Part> {
    const types = await xmlTypes(open(), first);
    const { columns: all, batches } = open();
    return {
      data: distinctlyNamed(all.slice(first)).map(({ name }, at) => ({
        name: escapeMarkup(name),
        type: types[first + at]!,
      })),
      async *elements(spell) {
        const [own, data]: [Texts, Texts] = [[], []];
        for await (const batch of batches) {
          const whole = asColumns(batch, all.length);
          for (const { length, columns: cells } of piecesOf(whole, () =>
            Math.ceil(PIECE_CELLS / all.length),
          )) {
            const texts = cells.map((column, at) => textsOf(column, all[at]!.type, types[at]!));
            let lines = '';
            for (let row = 0; row < length; row++) {
              for (let at = 0; at < first; at++) own[at] = texts[at]![row];
              for (let at = first; at < texts.length; at++) data[at - first] = texts[at]![row];
              lines += spell(own, data);
            }
            yield lines;
          }
          monitor.report({
            stage: 'Writing the graph',
            fraction: (written += whole.length) / (ids.length + record.rows),
          });
        }
      },
    };
  }

  const y = columns.findLastIndex(({ axis }) => axis === 'y');
  const name = columns.findIndex(({ key }) => key === `attribute/${record.nameAttributes?.vertices}`);
  return {
    isDirected: !!record.directed,
    nodes: await partOf(1, vertices),
    edges: await partOf(2, () => rowsTable(dataset)),
    ...(y >= 0 && { position: [y - 1, y] }),
    ...(name >= 0 && { name }),
  };
}
