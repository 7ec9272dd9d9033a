// In a node table of words, a heading that Weft does not know looks like any other row. Only the edges can tell it.
import { chunksOf } from '../../../common/arrays.ts';
import { endpointColumns } from '../../project/storage/stored-dataset.ts';
import { AmbiguousInput, type SideTable } from '../../../common/import/options.ts';
import type { ArrayFolder } from '../../project/storage/array-folder.ts';
import { StoredStrings } from '../../project/storage/string-table.ts';
import { quoted } from '../report-builder.ts';
import { ROWS_TO_TELL } from './evidence/profile.ts';
import type { OpenedTable } from './side-table.ts';
import { isMeasure } from './table.ts';

/** Whether the first row was read as data only for want of a sign that it is none. */
export function mayBeHeading({ table, layout }: OpenedTable, side: SideTable): boolean {
  const { cells } = layout.rows[0]!;
  return side.header === undefined && !table.names && !layout.header && !cells.some(isMeasure);
}

export function headingQuestion({ source, layout }: OpenedTable, why: string): AmbiguousInput {
  const { line, cells } = layout.rows[0]!;
  return new AmbiguousInput({
    message: `${source.name}: line ${line} (${quoted(cells.join(', '))}) could be a header or a vertex: ${why}. Which is it?`,
    option: 'header',
    choices: [
      { label: 'It names the columns', value: true },
      { label: 'It is a vertex', value: false },
    ],
  });
}

/** For a finished graph, to which the first row added the vertex `id`. It is a heading if it alone, among many, has no edge. */
export function isHeading(opened: OpenedTable, id: string, folder: ArrayFolder): boolean {
  const ids = new StoredStrings(folder, 'vertices');
  const hasEdge = new Uint8Array(ids.length);
  for (const column of endpointColumns.graph)
    for (const [ends] of chunksOf(folder.open(column, 'int32'))) for (const end of ends) hasEdge[end] = 1;
  if (hasEdge[ids.codeOf(id)] !== 0) return false;
  if (opened.layout.rows.length >= ROWS_TO_TELL && hasEdge.indexOf(0) === hasEdge.lastIndexOf(0)) return true;
  throw headingQuestion(opened, `no edge has ${quoted(id)}`);
}
