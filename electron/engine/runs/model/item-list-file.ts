import { directoryOf, type Directory } from '../../../analyses/recommenders/questions/directory.ts';
import type { TrainedModel } from '../../../analyses/recommenders/questions/trained-model.ts';
import { InputError } from '../../../common/errors.ts';
import { reportNotices } from '../../../common/import/report.ts';
import type { ItemList } from '../../../analyses/recommenders/questions/answers.ts';
import { openSideTable } from '../../import/open-table.ts';
import { openSource } from '../../import/source/source.ts';
import { textRow } from '../../import/tables/batch.ts';
import { isKnownName, nameRank } from '../../import/tables/column-names.ts';
import { filledWidth, type Table } from '../../import/tables/table.ts';

/** No text holds it, so that each line is one cell, commas and spaces included. */
const NO_SEPARATOR = '\x1e';

/** Gives the ids that a cell stands for: its own, or those of all the items of that name. */
function matcher({ ids, names }: Directory): (cell: string) => string[] {
  const meanings = new Map<string, string[]>();
  names.forEach((name, code) => (meanings.get(name) ?? meanings.set(name, []).get(name)!).push(ids[code]!));
  for (const id of ids) meanings.set(id, [id]);
  return (cell) => meanings.get(cell) ?? [];
}

/** The column whose header says "item", or else the first of those that name the most items. */
function bestColumn(table: Table, match: (cell: string) => string[]): { column: number; known: number } {
  const header = table.names ?? table.sample.find((row) => filledWidth(row) > 0)?.cells ?? [];
  const width = Math.max(1, ...table.sample.map(filledWidth));
  const columns = Array.from({ length: width }, (_, column) => ({
    column,
    known: table.sample.filter(({ cells }) => match(cells[column] ?? '').length > 0).length,
  }));
  const named = columns.find(({ column, known }) => known > 0 && nameRank(header[column] ?? '', 'item') >= 0);
  return named ?? columns.sort((a, b) => b.known - a.known)[0]!;
}

/** An allow or a deny list: an id or a name on each line, or any table with a column of them. */
export async function readItemList({ session }: TrainedModel, { file }: { file: string }): Promise<ItemList> {
  const match = matcher(await directoryOf(session, 'items'));
  const source = await openSource(file, {}, session);
  const guessed = await openSideTable(source, {});
  const tables = guessed.separator
    ? [await openSideTable(source, { separator: NO_SEPARATOR }), guessed]
    : [guessed];
  const { table, column } = tables
    .map((one) => ({ table: one, ...bestColumn(one, match) }))
    .sort((a, b) => b.known - a.known)[0]!;

  const ids = new Set<string>();
  let isFirst = true;
  for await (const batch of table.batches(column + 1)) {
    session.cancel.throwIfCancelled();
    for (let at = 0; at < batch.rows; at++) {
      const { cells, line, marked } = textRow(batch, at);
      const cell = cells[column] ?? '';
      const found = match(cell);
      for (const id of found) ids.add(id);
      if (found.length === 0 && (cell === '' || marked)) continue;
      if (found.length === 0 && !(isFirst && isKnownName(cell))) source.report.add('unknown-id', line, cell);
      isFirst = false;
    }
  }
  if (ids.size === 0)
    throw new InputError(
      `${source.name} names no item of ${session.dataset.record.name}. Ids and names are compared exactly as typed.`,
    );
  return { file: source.name, ids: [...ids], notices: reportNotices(source.report.report) };
}
