// All that the command prints goes through here, so that no id, name or note can drive the terminal.
import stringWidth from 'string-width';
import { readableTable, tableOf } from '../common/project/result-tables.ts';
import type { SmallTable } from '../common/table.ts';

/** Control characters, and those that reorder a line. */
const UNPRINTABLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export function printable(text: string): string {
  return text.replace(UNPRINTABLE, escaped);
}

function printableLines(text: string): string {
  return `${text.split('\n').map(printable).join('\n')}\n`;
}

/** JSON stays JSON, since the escapes are its own. */
export function printOut(text: string): void {
  process.stdout.write(printableLines(text));
}

export function printNotice(text: string): void {
  process.stderr.write(printableLines(text));
}

function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

/** Text in aligned columns. The first row is not special. */
export function formatGrid(rows: string[][], alignRight: boolean[] = []): string {
  const texts = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of texts) row.forEach((text, at) => (widths[at] = Math.max(widths[at] ?? 0, widthOf(text))));
  const padded = (text: string, at: number): string => {
    const room = ' '.repeat(widths[at]! - widthOf(text));
    return alignRight[at] ? room + text : text + room;
  };
  return texts.map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
}

export function formatTable(table: Pick<SmallTable, 'columns' | 'rows'>): string {
  const { headings, texts } = readableTable(table);
  return formatGrid(
    [headings, ...texts],
    table.columns.map(({ type }) => type !== 'text' && type !== 'boolean'),
  );
}

/** One record, with a line for each of its fields. */
export function formatFacts(facts: Record<string, unknown>): string {
  const { headings, texts } = readableTable(tableOf('', '', [facts]));
  return formatGrid(headings.map((heading, at) => [heading, texts[0]![at]!]));
}
