import { InputError } from '../../../../common/errors.ts';
import { AmbiguousInput } from '../../../../common/import/options.ts';
import type { TableFormat } from '../../format.ts';
import { limits } from '../../limits.ts';
import { quoted } from '../../report-builder.ts';
import type { Source } from '../../source/source.ts';
import { streamXml, type XmlAttributes } from '../../source/xml.ts';
import { fromSerialDate } from '../../values/times.ts';
import { batchesOf } from '../batch.ts';
import { checkColumnCount, filledWidth, isMeasure, sampleOf, type TextRow } from '../table.ts';
import { partText, readWorkbook, unescapeText, type Sheet, type Workbook } from './workbook.ts';

const NOTES = /^(read ?me|notes|about|info|cover|contents|legend|meta ?data|instructions)$/i;

/** A cell as text that the readers of numbers and dates cannot mistake. */
function cellText(
  workbook: Workbook,
  { t: type = 'n', s: styleIndex }: XmlAttributes,
  stored: string,
): string {
  if (stored === '') return '';
  if (type === 's') return workbook.texts[Number(stored)] ?? '';
  if (type === 'b') return stored === '1' ? 'TRUE' : 'FALSE';
  const number = Number(stored);
  if (type !== 'n' || !Number.isFinite(number)) return unescapeText(stored);
  const style = workbook.styles[Number(styleIndex ?? 0)];
  if (style === 'date' && Math.abs(number) < 2.9e6) {
    const moment = new Date(1000 * fromSerialDate(number + workbook.dayOffset))
      .toISOString()
      .replace('.000', '');
    // A time of day is kept as a part of day 0.
    return number >= 0 && number < 1 ? moment.slice('0000-00-00T'.length, -1) : moment;
  }
  const digits = /^\d+$/.test(stored) ? stored : String(number);
  return typeof style === 'number' && /^\d+$/.test(digits) ? digits.padStart(style, '0') : digits;
}

/** From 0, for a reference such as AB12. */
function columnIndex(reference: string): number {
  return (
    [...(/^[A-Z]{1,3}/.exec(reference)?.[0] ?? 'A')].reduce(
      (index, letter) => 26 * index + letter.charCodeAt(0) - 64,
      0,
    ) - 1
  );
}

async function* sheetRows(source: Source, workbook: Workbook, sheet: Sheet): AsyncGenerator<TextRow[]> {
  let rows: TextRow[] = [];
  let row: TextRow = { cells: [], line: 0 };
  let cell: XmlAttributes = {};
  let [column, stored, inPhonetics] = [-1, '', false];
  const stream = streamXml(source.name, partText(source, sheet.part, source.advance), {
    open(name, attributes) {
      if (name === 'row') {
        const line = Number(attributes.r);
        [row, column] = [
          {
            cells: [],
            line: Number.isInteger(line) && line > row.line && line < 2 ** 30 ? line : row.line + 1,
          },
          -1,
        ];
      }
      if (name === 'c')
        [cell, stored, column] = [attributes, '', attributes.r ? columnIndex(attributes.r) : column + 1];
      inPhonetics ||= name === 'rPh';
    },
    close(name, text) {
      if (name === 'rPh') inPhonetics = false;
      else if (name === 'v' || (name === 't' && !inPhonetics)) stored += text;
      else if (name === 'row') rows.push(row);
      else if (name === 'c' && stored !== '') {
        if (column >= limits.columns) checkColumnCount(source.name, column + 1);
        while (row.cells.length < column) row.cells.push('');
        row.cells[column] = cellText(workbook, cell, stored).trim();
      }
    },
  });
  try {
    while (!(await stream.next()).done) {
      yield rows;
      rows = [];
    }
  } finally {
    await stream.return(undefined);
  }
}

/** The cells that are merged with those below them, by their row: each one's column, and its last row. */
type Merges = Map<number, [column: number, last: number][]>;

/** They are listed after the rows, and a search of the text finds them far sooner than parsing it would. */
async function findMerges(source: Source, sheet: Sheet): Promise<Merges> {
  const merges: Merges = new Map();
  let rest = '';
  for await (const chunk of partText(source, sheet.part)) {
    const text = rest + chunk.toString('latin1');
    const end = Math.max(text.lastIndexOf('>') + 1, text.length - 256);
    rest = text.slice(end);
    for (const [, column, first, last] of text
      .slice(0, end)
      .matchAll(/mergeCell\s+ref=["']([A-Z]{1,3})(\d+):\1(\d+)/g)) {
      if (!merges.has(Number(first))) merges.set(Number(first), []);
      merges.get(Number(first))!.push([columnIndex(column!), Number(last)]);
    }
  }
  return merges;
}

/** A merged cell holds its value for every row that it spans. One that spans columns is a title, and is left alone. */
async function* unmerged(groups: AsyncIterable<TextRow[]>, merges: Merges): AsyncGenerator<TextRow[]> {
  const open = new Map<number, { text: string; last: number }>();
  for await (const rows of groups) {
    for (const { cells, line } of rows) {
      for (const [column, { text, last }] of open) {
        if (line > last) open.delete(column);
        // Rows that are one merged row throughout hold it once.
        else if (cells.some(Boolean)) {
          while (cells.length < column) cells.push('');
          cells[column] = text;
        }
      }
      for (const [column, last] of merges.get(line) ?? [])
        if (cells[column]) open.set(column, { text: cells[column], last });
    }
    yield rows;
  }
}

/** Covers and notes are passed over. Between sheets that could each be the data, the user chooses. */
async function chooseSheet(source: Source, workbook: Workbook, wanted: string | undefined): Promise<Sheet> {
  const { sheets } = workbook;
  if (wanted !== undefined) {
    const sheet =
      sheets.find(({ name }) => name.toLowerCase() === wanted.toLowerCase()) ?? sheets[Number(wanted) - 1];
    if (sheet) return sheet;
    throw new InputError(
      `${source.name} has no sheet ${quoted(wanted)}. It has ${sheets.map(({ name }) => quoted(name)).join(', ')}.`,
    );
  }
  const [filled, tables]: [Sheet[], Sheet[]] = [[], []];
  for (const sheet of sheets.filter(({ hidden }) => !hidden)) {
    const rows = (await sampleOf(sheetRows(source, workbook, sheet))).filter((row) => filledWidth(row) > 0);
    const wide = rows.filter(({ cells }) => cells.filter(Boolean).length > 1);
    if (rows.length > 0) filled.push(sheet);
    if (wide.length > 1 || wide[0]?.cells.some(isMeasure)) tables.push(sheet);
  }
  const data = tables.filter(({ name }) => !NOTES.test(name));
  const candidates = [data, tables].find((some) => some.length > 0) ?? filled;
  if (candidates.length === 0) throw new InputError(`${source.name} is empty.`);
  if (candidates.length === 1) return candidates[0]!;
  throw new AmbiguousInput({
    message: `${source.name} has several sheets with a table. Which one has the data?`,
    option: 'sheet',
    choices: candidates.map(({ name }) => ({ label: name, value: name })),
  });
}

export const xlsx: TableFormat = {
  name: 'xlsx',
  title: 'Excel workbook',
  recognises: (_, { archive }) => archive?.has('xl/workbook.xml') === true,
  async open(source, options) {
    const workbook = await readWorkbook(source);
    const sheet = await chooseSheet(source, workbook, options.sheet);
    source.report.note(`the sheet is ${quoted(sheet.name)}.`);
    const merges = await findMerges(source, sheet);
    const rows = (): AsyncIterable<TextRow[]> => unmerged(sheetRows(source, workbook, sheet), merges);
    const sample = await sampleOf(rows());
    const width = Math.max(0, ...sample.map(filledWidth));
    return {
      sample: sample.map((row) => ({
        ...row,
        cells: Array.from({ length: width }, (_, at) => row.cells[at] ?? ''),
      })),
      sheets: { all: workbook.sheets.map(({ name }) => name), chosen: sheet.name },
      batches: (columns) => batchesOf(rows(), columns),
    };
  },
};
