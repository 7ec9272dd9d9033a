import { createReadStream } from 'node:fs';
import type { CancelFlag } from '../../common/cancel-flag.ts';
import type { StringTable } from '../../common/dataset.ts';
import { InputError } from '../../common/errors.ts';
import type { StreamedTable } from '../../common/table.ts';
import { idsFileOf } from '../../common/export.ts';
import { replaceFile } from '../../system/replace-file.ts';
import type { ArrayFolder } from '../project/storage/array-folder.ts';
import { encodeNpyHeader, NPY_HEADER_BYTES } from '../project/storage/npy.ts';
import { idColumn, numberColumn, tableOfColumns, type StoredColumn } from './dataset-tables.ts';
import { writePieces } from '../../system/write-pieces.ts';

export type Side = 'user' | 'item';

const ID_PAGE = 1 << 12;

/** A row for each id: its bias if it has one, and its factors. */
export function factorTable(arrays: ArrayFolder, side: Side, ids: StringTable): StreamedTable {
  const factors = arrays.open(`${side}-factors`, 'float32');
  const width = factors.length / ids.length;
  if (!Number.isInteger(width))
    throw new InputError(`The ${side} factors do not fit the dataset's ${side}s.`);
  let block = { start: -1, values: new Float32Array() as Float32Array };
  const columns = Array.from({ length: width }, (_, factor): StoredColumn => ({
    name: `factor_${factor + 1}`,
    type: 'float32',
    read(start, count) {
      if (block.start !== start) block = { start, values: factors.read(start * width, count * width) };
      const cells = new Float32Array(count);
      for (let row = 0; row < count; row++) cells[row] = block.values[row * width + factor]!;
      return cells;
    },
  }));
  const bias = arrays.has(`${side}-biases`)
    ? [numberColumn('bias', arrays.open(`${side}-biases`, 'float32'))]
    : [];
  return tableOfColumns([idColumn(side, ids), ...bias, ...columns], ids.length);
}

function* idPages(ids: StringTable): Generator<number[][]> {
  for (let start = 0; start < ids.length; start += ID_PAGE) {
    const page = ids.slice(start, Math.min(ID_PAGE, ids.length - start));
    yield page.map((id) => Array.from(id, (character) => character.codePointAt(0)!));
  }
}

/** NumPy's own text type, which loads without pickle: a fixed number of code points each, padded with zeros. */
function* idArrayPieces(ids: StringTable): Generator<Uint8Array> {
  let width = 1;
  for (const page of idPages(ids)) for (const id of page) width = Math.max(width, id.length);
  const header = encodeNpyHeader('uint32', [ids.length]).toString('latin1').replace('<u4', `<U${width}`);
  yield Buffer.from(`${header.trimEnd().padEnd(NPY_HEADER_BYTES - 1)}\n`, 'latin1');
  for (const page of idPages(ids)) {
    const points = new Uint32Array(page.length * width);
    page.forEach((id, at) => points.set(id, at * width));
    yield new Uint8Array(points.buffer);
  }
}

/** Neither file gets its name until both are written. */
export async function writeArrayWithIds(
  file: string,
  source: string,
  ids: StringTable,
  cancel: CancelFlag,
): Promise<void> {
  await replaceFile(
    file,
    (partial) => writePieces(partial, createReadStream(source, { highWaterMark: 1 << 20 }), cancel),
    () => replaceFile(idsFileOf(file), (partial) => writePieces(partial, idArrayPieces(ids), cancel)),
  );
}
