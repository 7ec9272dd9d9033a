// What GraphML and GEXF both hold: every vertex with its attributes and results, and every row as an edge. Repeats,
// loops and the order of an edge's ends stay as they were given.
import type { Session } from '../../../analyses/analysis.ts';
import { vertexColumnsOf } from '../../../analyses/graph/vertices/columns.ts';
import { openVertexColumn } from '../../../analyses/graph/vertices/open-column.ts';
import { formatFloat32 } from '../../../common/datasets/profile.ts';
import type { Monitor } from '../../../common/progress.ts';
import type { RunRecord } from '../../../common/run.ts';
import { rowBatches } from '../../../common/table-batches.ts';
import type { StreamedTable } from '../../../common/table.ts';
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
        for await (const rows of rowBatches(batches)) {
          const lines = rows.map((row) => {
            const texts = row.map((cell, at) => {
              if (cell === null || Number.isNaN(cell)) return undefined;
              const text =
                all[at]!.type === 'float32' ? formatFloat32(Number(cell)) : escapeMarkup(String(cell));
              return types[at] === 'boolean' ? text.toLowerCase() : text;
            });
            return spell(texts.slice(0, first), texts.slice(first));
          });
          yield lines.join('');
          monitor.report({
            stage: 'Writing the graph',
            fraction: (written += rows.length) / (ids.length + record.rows),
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
