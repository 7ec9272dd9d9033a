// A workbook of one sheet, streamed. Text is stored as text, so it is exact and no spreadsheet runs it.
import { createWriteStream } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import yazl from 'yazl';
import { formatFloat32 } from '../../common/datasets/profile.ts';
import { InputError } from '../../common/errors.ts';
import { formatCount } from '../../common/format.ts';
import type { Cell, Column, Row } from '../../common/table.ts';
import { escapeMarkup } from './markup.ts';

/** Below the header. */
export const MOST_SHEET_ROWS = 2 ** 20 - 1;
const MOST_COLUMNS = 2 ** 14;
const LONGEST_TEXT = 2 ** 15 - 1;
/** A spreadsheet keeps 15 digits, so a longer count is written as text. */
const LEAST_LONG_COUNT = 1e15;
const DAYS_TO_1970 = 25_569;
/** 1 March 1900. A spreadsheet shows earlier days wrongly, or not at all. */
const FIRST_SERIAL_DAY = 61;

/** Places among the `cellXfs` below. */
const styles = { text: 1, header: 2, moment: 3, whole: 4 };
const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATION = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';
const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';

function relationships(targets: Record<string, string>): string {
  const listed = Object.entries(targets).map(
    ([type, target], at) => `<Relationship Id="rId${at + 1}" Type="${RELATION}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${listed.join('')}</Relationships>`;
}

const fixedParts = {
  '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="${TYPE}.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="${TYPE}.worksheet+xml"/>
<Override PartName="/xl/styles.xml" ContentType="${TYPE}.styles+xml"/>
</Types>`,
  '_rels/.rels': relationships({ officeDocument: 'xl/workbook.xml' }),
  'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATION}"><sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>`,
  'xl/_rels/workbook.xml.rels': relationships({ worksheet: 'worksheets/sheet1.xml', styles: 'styles.xml' }),
  'xl/styles.xml': `<styleSheet ${MAIN}>
<numFmts count="1"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders>
<cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="5"><xf numFmtId="0" xfId="0"/><xf numFmtId="49" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="49" fontId="1" xfId="0" applyNumberFormat="1" applyFont="1"/>
<xf numFmtId="164" xfId="0" applyNumberFormat="1"/><xf numFmtId="1" xfId="0" applyNumberFormat="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`,
};

function tooLarge(what: string, most: number): InputError {
  return new InputError(
    `A workbook holds at most ${formatCount(most)} ${what}, and this table has more. Export it as CSV or Parquet.`,
  );
}

export function tooManyRows(): InputError {
  return tooLarge('rows', MOST_SHEET_ROWS);
}

export function checkSheetRows(rows: number): void {
  if (rows > MOST_SHEET_ROWS) throw tooManyRows();
}

/** A, B, …, Z, AA, … */
function lettersOf(column: number): string {
  return (
    (column < 26 ? '' : lettersOf(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26))
  );
}

/** What follows a cell's place. A character that XML forbids is written as _x0007_, and so is the _ of such a text. */
function textCell(text: string, style = styles.text): string {
  if (text.length > LONGEST_TEXT) throw tooLarge('characters in a cell', LONGEST_TEXT);
  const spelt = text.replace(
    // eslint-disable-next-line no-control-regex -- They are what it looks for.
    /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[\da-f]{4})/gi,
    (character) => `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );
  return ` s="${style}" t="inlineStr"><is><t xml:space="preserve">${escapeMarkup(spelt)}</t></is>`;
}

function cellOf({ type, isMoment }: Column, cell: Exclude<Cell, null>): string {
  if (typeof cell === 'boolean') return ` t="b"><v>${Number(cell)}</v>`;
  const number = type === 'text' ? NaN : Number(cell);
  const isWhole = type === 'count' || type === 'integer';
  if (!Number.isFinite(number) || (isWhole && Math.abs(number) >= LEAST_LONG_COUNT))
    return textCell(String(cell));
  if (isWhole) return ` s="${styles.whole}"><v>${number}</v>`;
  if (!isMoment) return `><v>${type === 'float32' ? formatFloat32(number) : number}</v>`;
  const day = number / 86_400 + DAYS_TO_1970;
  return day < FIRST_SERIAL_DAY
    ? textCell(new Date(1000 * number).toISOString())
    : ` s="${styles.moment}"><v>${day}</v>`;
}

async function* sheet(columns: Column[], batches: AsyncIterable<readonly Row[]>): AsyncGenerator<string> {
  const letters = columns.map((_, at) => lettersOf(at));
  const header = columns.map(({ name }, at) => `<c r="${letters[at]}1"${textCell(name, styles.header)}</c>`);
  yield `${DECLARATION}<worksheet ${MAIN}>
<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
<cols><col min="1" max="${columns.length}" width="20" customWidth="1"/></cols>
<sheetData><row r="1">${header.join('')}</row>`;
  let line = 1;
  for await (const rows of batches) {
    checkSheetRows(line - 1 + rows.length);
    let text = '';
    for (const row of rows) {
      text += `<row r="${++line}">`;
      for (let at = 0; at < columns.length; at++) {
        const cell = row[at] ?? null;
        if (cell !== null && !Number.isNaN(cell))
          text += `<c r="${letters[at]}${line}"${cellOf(columns[at]!, cell)}</c>`;
      }
      text += '</row>';
    }
    yield text;
  }
  yield '</sheetData></worksheet>';
}

export async function writeWorkbook(
  file: string,
  columns: Column[],
  batches: AsyncIterable<readonly Row[]>,
): Promise<void> {
  if (columns.length > MOST_COLUMNS) throw tooLarge('columns', MOST_COLUMNS);
  const zip = new yazl.ZipFile();
  const output = zip.outputStream as Readable;
  const fail = (error: Error): void => void output.destroy(error);
  const rows = Readable.from(sheet(columns, batches), { objectMode: false }).on('error', fail);
  zip.on('error', fail);
  for (const [name, text] of Object.entries(fixedParts)) zip.addBuffer(Buffer.from(DECLARATION + text), name);
  zip.addReadStream(rows, 'xl/worksheets/sheet1.xml', { compressionLevel: 3 });
  zip.end();
  await pipeline(output, createWriteStream(file)).finally(() => rows.destroy());
}
