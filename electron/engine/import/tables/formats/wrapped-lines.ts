// A spreadsheet that expects another separator puts each line in one cell, and saves it quoted or padded.
import { lineGroups, type Source } from '../../source/source.ts';

const LINES_SEEN = 200;

/** The line's only cell, or nothing if `padding` divides it into more. */
function onlyCell(line: string, padding: string): string | undefined {
  let end = line.length;
  while (line[end - 1] === padding) end--;
  const cell = line.slice(0, end);
  if (!cell.startsWith('"')) return cell.includes(padding) ? undefined : cell;
  const inner = cell.slice(1, -1);
  const isWhole = cell.length > 1 && cell.endsWith('"') && !inner.replaceAll('""', '').includes('"');
  return isWhole ? inner.replaceAll('""', '"') : undefined;
}

/** The source with each line as it was before, if most were wrapped, and otherwise the source itself. */
export function unwrapLines(source: Source): Source {
  const head = source.head.toString();
  const firstLines = (most?: number): string[] =>
    head.split(/\r\n?|\n/, most).slice(0, source.whole ? undefined : -1);
  const seen = firstLines(LINES_SEEN + 1)
    .slice(0, LINES_SEEN)
    .filter((line) => line.trim() !== '');
  const padding = [';', ','].find((mark) => {
    const cells = seen.map((line) => onlyCell(line, mark));
    return (
      !cells.includes(undefined) && 2 * cells.filter((cell, at) => cell !== seen[at]).length > seen.length
    );
  });
  if (!padding) return source;
  source.report.note('each line was saved as one cell, and is read without its quotes or padding.');
  const joined = (group: string[]): Buffer =>
    Buffer.from(group.map((line) => `${onlyCell(line, padding) ?? line}\n`).join(''));
  return {
    ...source,
    head: joined(firstLines()),
    textFile: undefined,
    async *text() {
      for await (const [group] of lineGroups(source)) yield joined(group);
    },
  };
}
