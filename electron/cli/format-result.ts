import { figuresOf, fromSpec, shownTables } from '../analyses/results.ts';
import type { ResultTable } from '../analyses/spec.ts';
import { formatQuantity } from '../common/format.ts';
import type { RunRecord } from '../common/run.ts';
import { formatGrid, formatTable, printable } from './terminal.ts';

function formatPart(part: ResultTable | string): string {
  if (typeof part === 'string') return printable(part);
  const { rows, mostPrinted = rows.length, note } = part;
  const left = rows.length - mostPrinted;
  const grid = formatTable({ ...part, rows: rows.slice(0, mostPrinted) });
  const rest = left > 0 ? `\nand ${formatQuantity(left, 'more row')}` : '';
  return [rows.length > 0 && grid + rest, note].filter(Boolean).join('\n\n');
}

export function formatResult(run: RunRecord): string {
  const figures = figuresOf(run).map(({ label, value, note }) => [
    label,
    note ? `${value} (${note})` : value,
  ]);
  const parts = fromSpec(run, (spec, done) => spec.printed?.(done))?.map(formatPart) ?? [
    formatGrid(figures),
    ...shownTables(run)
      .filter(({ mostPrinted }) => mostPrinted !== 0)
      .map(formatPart),
  ];
  return parts.filter(Boolean).join('\n\n');
}
