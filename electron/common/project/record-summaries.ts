// A dataset or a run in one line, for lists in the terminal and in reports.
import type { DatasetRecord } from '../dataset.ts';
import type { RunRecord } from '../run.ts';
import { headingOf, readableCell, resultTables, SUMMARY_TABLE } from './result-tables.ts';

const HEADLINE_VALUES = 3;

export function describeSize({ kind, summary, location }: DatasetRecord): string {
  if (location) return `at ${location.url}`;
  const sizes =
    kind === 'ratings'
      ? { ratings: summary.ratings, users: summary.users, items: summary.items }
      : { vertices: summary.vertices, edges: summary.edges };
  return Object.entries(sizes)
    .map(([what, count]) => `${readableCell(count, 'integer')} ${what}`)
    .join(', ');
}

/** The first few values of its result, or why it has none. */
export function headlineOf(run: RunRecord): string {
  if (!run.result) return run.failure?.message.split('\n\n')[0] ?? '';
  const tables = resultTables(run);
  const counts = tables.find(({ name }) => name === 'counts');
  const table = counts ?? tables[0];
  if (!table) return '';
  if (!counts && table.name !== SUMMARY_TABLE) return `${table.rows.length} ${table.title.toLowerCase()}`;
  const values = counts
    ? counts.rows.map(
        ([size, count]) => `size ${size}: ${readableCell(count ?? null, counts.columns[1]!.type)}`,
      )
    : table.columns.flatMap(({ name, type }, at) => {
        const cell = table.rows[0]![at] ?? null;
        return cell === null ? [] : `${headingOf(name)} ${readableCell(cell, type)}`;
      });
  return values.slice(0, HEADLINE_VALUES).join('; ');
}
