// The one line that says how a file was read, in the terminal and in the wizard.
import type { DatasetKind, GraphRecord } from '../dataset.ts';
import { describeDirection } from '../graphs/direction.ts';
import type { TableLayout } from './options.ts';
import { roleNames, type Role } from './preview.ts';

export interface Reading extends Pick<GraphRecord, 'directed' | 'directionFrom'> {
  kind: DatasetKind;
  format: string;
  /** Absent for a graph format. */
  layout?: TableLayout;
  /** `clockOf` is the column of dates, from 0, whose times of day this one holds. */
  columns: { name?: string; role: Role; clockOf?: number }[];
  /** Its values are counts, and not ratings. */
  isLog?: boolean;
  /** Whether only the start of the file has been seen, so that the rest may yet show a direction. */
  isPreview?: boolean;
}

export const layoutNouns: Record<TableLayout, string> = { rows: 'rows', lists: 'lists', matrix: 'a matrix' };

/** What the columns that lists and matrices unfold into are in the file. */
const unfoldedParts: Record<string, string> = {
  list: "a line's first id",
  line: 'each line',
  member: 'each id in the list',
  value: 'the number after it',
  heading: 'each heading',
  row: 'each row',
  column: 'each column',
  cell: 'each cell',
};

function directionOf(reading: Reading): string {
  if (reading.directed !== undefined) return describeDirection(reading).toLowerCase();
  return reading.isPreview ? 'no direction is stated so far' : 'no direction is stated';
}

/** Such as: a graph, from rows: "from" is the source, "to" the target, with no weights; no direction is stated */
export function describeReading(reading: Reading): string {
  const { kind, format, layout, columns } = reading;
  const partAt = (at: number): string => {
    const { name = '' } = columns[at]!;
    return (layout === 'rows' ? name && JSON.stringify(name) : unfoldedParts[name]) || `column ${at + 1}`;
  };
  const roles = (['from', 'to', 'value', 'time'] as const).flatMap((role) => {
    const at = columns.findIndex((column) => column.role === role);
    if (at < 0) return [];
    if (!layout) return role === 'value' || role === 'time' ? `with ${roleNames[kind][role]}s` : [];
    const clock = role === 'time' ? columns.findIndex(({ clockOf }) => clockOf === at) : -1;
    return `${(clock < 0 ? [at] : [at, clock]).map(partAt).join(' with ')} ${role === 'from' ? 'is ' : ''}the ${role === 'value' && reading.isLog ? 'count' : roleNames[kind][role]}`;
  });
  const hasValue = columns.some(({ role }) => role === 'value');
  if (!hasValue) roles.push(`with no ${roleNames[kind].value}s`);
  const source = layout ? layoutNouns[layout] : format;
  const ends = layout ? ': ' : kind === 'graph' ? ', ' : ': rows are the users, columns the items, ';
  const direction = kind === 'graph' ? `; ${directionOf(reading)}` : '';
  const whole = kind === 'graph' ? 'a graph' : hasValue && !reading.isLog ? 'ratings' : 'interactions';
  return `${whole}, from ${source}${ends}${roles.join(', ')}${direction}`;
}
