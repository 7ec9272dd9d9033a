// The parts of an xlsx workbook that its sheets refer to.
import path from 'node:path';
import { InputError } from '../../../../common/errors.ts';
import { AmbiguousInput } from '../../../../common/import/options.ts';
import { limits, mebibytes } from '../../limits.ts';
import { toUtf8 } from '../../source/encoding.ts';
import type { Source } from '../../source/source.ts';
import { readXml, type XmlVisitor } from '../../source/xml.ts';

export interface Sheet {
  name: string;
  part: string;
  hidden: boolean;
}

export interface Workbook {
  sheets: Sheet[];
  texts: string[];
  /** The number format of each cell style: `date`, a count of digits to pad to, or nothing that matters. */
  styles: ('date' | number | undefined)[];
  /** Days to add to a serial date, in workbooks that count from 1904. */
  dayOffset: number;
}

export async function* partText(
  source: Source,
  part: string,
  advance?: (fraction: number) => void,
): AsyncGenerator<Buffer> {
  const bytes = source.archive?.get(part);
  if (!bytes) throw new InputError(`${source.name} is not a whole xlsx workbook: it lacks ${part}.`);
  try {
    yield* toUtf8(source.name, bytes.chunks(advance));
  } catch (error) {
    if (!(error instanceof AmbiguousInput)) throw error;
    throw new InputError(
      `${source.name}: its part ${part} is not UTF-8. Save it again in a spreadsheet, or as CSV.`,
    );
  }
}

/** Control characters are written as _x000D_. */
export function unescapeText(text: string): string {
  return text.replace(/_x([0-9A-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

function styleOf(id: number, code: string | undefined): Workbook['styles'][number] {
  if (code === undefined)
    return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? 'date' : undefined;
  if (/^0{2,30}$/.test(code)) return code.length;
  return /[dy]|h:m/i.test(code.replace(/"[^"]*"|\[[^\]]*\]|\\./g, '')) ? 'date' : undefined;
}

export async function readWorkbook(source: Source): Promise<Workbook> {
  const read = (part: string, visitor: XmlVisitor): Promise<void> =>
    readXml(source.name, partText(source, part), visitor);
  const workbook: Workbook = { sheets: [], texts: [], styles: [], dayOffset: 0 };

  const relations: { id: string; type: string; part: string }[] = [];
  await read('xl/_rels/workbook.xml.rels', {
    open(_, { Id: id, Type: type, Target: target }) {
      if (id && type && target)
        relations.push({
          id,
          type: path.posix.basename(type),
          part: path.posix.resolve('/xl', target).slice(1),
        });
    },
  });
  const partOf = (type: string): string | undefined =>
    relations.find((relation) => relation.type === type)?.part;

  await read('xl/workbook.xml', {
    open(name, attributes) {
      if (name === 'workbookPr' && /^(1|true)$/.test(attributes.date1904 ?? '')) workbook.dayOffset = 1462;
      if (name !== 'sheet') return;
      const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1];
      const relation = relations.find((candidate) => candidate.id === id && candidate.type === 'worksheet');
      if (relation)
        workbook.sheets.push({
          name: attributes.name ?? '',
          part: relation.part,
          hidden: /hidden/i.test(attributes.state ?? ''),
        });
    },
  });

  const [stylesPart, textsPart] = [partOf('styles'), partOf('sharedStrings')];
  const codes = new Map<number, string | undefined>();
  let inCellStyles = false;
  if (stylesPart) {
    await read(stylesPart, {
      open(name, { numFmtId, formatCode }) {
        const id = Number(numFmtId);
        if (name === 'numFmt' && !codes.has(id)) codes.set(id, formatCode);
        if (name === 'xf' && inCellStyles) workbook.styles.push(styleOf(id, codes.get(id)));
        inCellStyles ||= name === 'cellXfs';
      },
      close: (name) => void (inCellStyles &&= name !== 'cellXfs'),
    });
  }

  let [text, held, inPhonetics] = ['', 0, false];
  if (textsPart) {
    await read(textsPart, {
      open: (name) => void (inPhonetics ||= name === 'rPh'),
      close(name, content) {
        if (name === 't' && !inPhonetics) text += content;
        if (name === 'rPh') inPhonetics = false;
        if (name !== 'si') return;
        if ((held += text.length + 16) > limits.heldBytes)
          throw new InputError(
            `${source.name} holds more than ${mebibytes(limits.heldBytes)} of text, which is the limit. Save it as CSV.`,
          );
        workbook.texts.push(unescapeText(text));
        text = '';
      },
    });
  }
  return workbook;
}
