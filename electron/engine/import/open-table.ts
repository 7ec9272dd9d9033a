import { InputError } from '../../common/errors.ts';
import type { ImportOptions, ReadingOptions } from '../../common/import/options.ts';
import type { TableFormat } from './format.ts';
import { formatOf } from './registry.ts';
import type { Source } from './source/source.ts';
import { findLayout, type Layout } from './tables/layout.ts';
import { guessRoles, type Roles } from './tables/roles.ts';
import type { Table } from './tables/table.ts';

export interface PlannedTable {
  table: Table;
  layout: Layout;
  roles: Roles;
}

function noteLayout({ report }: Source, table: Table, layout: Layout): void {
  const { separator } = table;
  if (separator)
    report.note(
      `columns are separated by ${{ tab: 'tabs', space: 'spaces' }[separator] ?? JSON.stringify(separator)}.`,
    );
  if (!table.names)
    report.note(layout.header ? `line ${layout.header.line} is the header.` : 'it has no header.');
  if (layout.doubt) report.warn(layout.doubt);
}

export async function planTable(
  source: Source,
  format: TableFormat,
  options: ImportOptions,
): Promise<PlannedTable> {
  const table = await format.open(source, options);
  const layout = findLayout(source.name, table, options);
  noteLayout(source, table, layout);
  return { table, layout, roles: guessRoles(table, layout, options, source.report) };
}

export async function openSideTable(source: Source, options: ReadingOptions): Promise<Table> {
  const format = await formatOf(source, options);
  if ('open' in format) return format.open(source, options);
  throw new InputError(`${source.name} is a graph (${format.title}), not a table of names and attributes.`);
}
