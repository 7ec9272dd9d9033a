// One label on each line and no ids, as the TU datasets have: the lines stand for the vertices 1, 2, 3 and so on.
import { InputError } from '../../../common/errors.ts';
import { formatQuantity } from '../../../common/format.ts';
import type { DescribedIds } from '../writing/described-ids.ts';
import { cellsOf } from '../writing/dictionary.ts';
import { nameRank } from './column-names.ts';
import { dataRows } from './data-rows.ts';
import type { Layout } from './layout.ts';
import { headingQuestion } from './node-heading.ts';
import type { OpenedTable } from './side-table.ts';
import { columnOf, filledWidth } from './table.ts';

/** Ids do not recur, and labels do. */
export function isLabelList({ names, rows }: Layout): boolean {
  if (rows.some((row) => filledWidth(row) > 1) || nameRank(names[0] ?? '', 'key') >= 0) return false;
  return nameRank(names[0] ?? '', 'label') >= 0 || new Set(columnOf(rows, 0)).size <= 0.8 * rows.length;
}

export async function loadLabelList(
  opened: OpenedTable,
  target: DescribedIds,
  mayHaveHeading: boolean,
): Promise<number> {
  const { source, table, layout } = opened;
  const { name, report } = source;
  const ids = target.ids('vertices');
  const has = (id: number): boolean => ids.find(cellsOf([String(id)]))[0]! >= 0;
  const [first, known] = [has(0) ? 0 : 1, ids.size];
  const labels = target.addAttribute('vertices', layout.names[0] || 'label');
  let [count, matched, lastIsKnown] = [0, 0, false];
  for await (const rows of dataRows(table, layout, { ids: [0], skipShortRows: false }, report)) {
    const codes = ids.encode(cellsOf(Array.from(rows.rows, () => String(first + count++))));
    labels.set(rows.cells(0), (at) => codes[at]!);
    matched += codes.filter((code) => code < known).length;
    if (codes.length > 0) lastIsKnown = codes.at(-1)! < known;
  }
  if (matched < known)
    throw new InputError(
      `${name} has ${formatQuantity(count, 'label')}, one on each line, and no ids. The vertices of the graph are not numbered from ${first} to ${first + count - 1}, so Weft cannot tell whose they are. Add a column of ids.`,
    );
  const [top, ...others] = columnOf(layout.rows, 0);
  if (mayHaveHeading && !lastIsKnown && !others.includes(top!))
    throw headingQuestion(opened, 'no other line has that label, and the last line’s vertex has no edge');
  target.labelAttribute = labels.name;
  report.note(
    `it has no ids, so its lines label the vertices from ${first} to ${first + count - 1} in turn.`,
  );
  if (first === 1 && !lastIsKnown)
    report.warn('its first line is taken for vertex 1. If the vertices count from 0, add a column of ids.');
  return count;
}
