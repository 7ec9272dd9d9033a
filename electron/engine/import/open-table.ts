import { InputError } from '../../common/errors.ts';
import type { ImportOptions, ReadingOptions } from '../../common/import/options.ts';
import type { Role } from '../../common/import/preview.ts';
import type { Reading } from '../../common/import/reading.ts';
import type { TableFormat } from './format.ts';
import { formatOf } from './registry.ts';
import { excerpt } from './report-builder.ts';
import type { Source } from './source/source.ts';
import { findRoles, type Roles } from './tables/roles.ts';
import { shapeTable, type ShapedTable } from './tables/shape.ts';
import type { Table } from './tables/table.ts';

export interface PlannedTable extends ShapedTable {
  roles: Roles;
}

export function headerLine({ layout, unfolded }: ShapedTable): number | undefined {
  return unfolded?.headerLine ?? layout.header?.line;
}

function noteLayout({ report }: Source, shaped: ShapedTable): void {
  const { separator, names } = shaped.table;
  if (separator)
    report.note(
      `columns are separated by ${{ tab: 'tabs', space: 'spaces' }[separator] ?? JSON.stringify(separator)}.`,
    );
  if (!names)
    report.note(headerLine(shaped) ? `line ${headerLine(shaped)} is the header.` : 'it has no header.');
  if (shaped.unfolded?.rowIds === false)
    report.note('its lines have no ids of their own, and are numbered from 0.');
  if (shaped.layout.doubt) report.warn(shaped.layout.doubt);
}

export async function planTable(
  source: Source,
  format: TableFormat,
  options: ImportOptions,
): Promise<PlannedTable> {
  const shaped = await shapeTable(source.name, await format.open(source, options), options);
  noteLayout(source, shaped);
  return { ...shaped, roles: await findRoles(shaped, options, source.report) };
}

/** The layout, and each column with its role. */
export function tableReading({
  layout,
  roles,
  unfolded,
}: PlannedTable): Required<Pick<Reading, 'layout' | 'columns'>> {
  const roleOf = (column: number): Role =>
    (['from', 'to', 'value', 'time'] as const).find((role) => roles[role] === column) ??
    (roles.attributes.includes(column) ? 'attribute' : 'ignored');
  return {
    layout: unfolded?.from ?? 'rows',
    columns: layout.names.map((name, column) => ({
      name: excerpt(name),
      role: roleOf(column),
      ...(column === roles.clock && { clockOf: roles.time }),
    })),
  };
}

export async function openSideTable(source: Source, options: ReadingOptions): Promise<Table> {
  const format = await formatOf(source, options);
  if ('open' in format) return format.open(source, options);
  throw new InputError(`${source.name} is a graph (${format.title}), not a table of names and attributes.`);
}
