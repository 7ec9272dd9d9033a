import { plainCells } from '../../common/table-batches.ts';
import type { Cell, CodedTexts, ColumnCells, ColumnType } from '../../common/table.ts';

function isMissing(cell: Cell | undefined): boolean {
  return cell === null || Number.isNaN(cell);
}

export function spelledTexts(cells: readonly Cell[]): object {
  const texts = cells.map((cell) => (isMissing(cell) ? '' : String(cell)));
  const offsets = new BigInt64Array(texts.length + 1);
  const bytes = Buffer.allocUnsafe(3 * texts.reduce((sum, text) => sum + text.length, 0));
  let end = 0;
  texts.forEach((text, at) => (offsets[at + 1] = BigInt((end += bytes.write(text, end)))));
  return { codes: Int32Array.from(cells, (cell, at) => (isMissing(cell) ? -1 : at)), offsets, bytes };
}

function storedTexts(cells: CodedTexts): object[] {
  const { codes, texts, otherwise } = cells;
  if (!texts.stored) return [spelledTexts(Array.from(plainCells(cells)))];
  return [{ codes, ...texts.stored }, ...(otherwise ? storedTexts(otherwise) : [])];
}

/** As native/binding/rows.h reads it. */
export function nativeColumn(cells: ColumnCells, type: ColumnType): object {
  if ('codes' in cells) return { texts: storedTexts(cells) };
  if (cells instanceof Uint8Array) return { flags: cells };
  if (cells instanceof Int32Array) return { integers: cells };
  if (cells instanceof Float32Array) return { floats: cells };
  if (cells instanceof Float64Array)
    return type === 'float32' ? { floats: new Float32Array(cells) } : { doubles: cells };
  if (cells.some((cell) => cell !== null && typeof cell !== 'number'))
    return { texts: [spelledTexts(cells)] };
  return nativeColumn(
    Float64Array.from(cells, (cell) => (cell as number | null) ?? NaN),
    type,
  );
}
