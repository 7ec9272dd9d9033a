import { closeSync, openSync, readSync } from 'node:fs';
import path from 'node:path';
import type { DType } from '../../../common/arrays.ts';
import { InputError } from '../../../common/errors.ts';

const MAGIC = '\x93NUMPY';
const descriptions: Record<DType, string> = {
  uint8: '|u1',
  int32: '<i4',
  uint32: '<u4',
  float32: '<f4',
  int64: '<i8',
  uint64: '<u8',
  float64: '<f8',
};

/** Fixed, so that a file can be streamed first and given its length afterwards. */
export const NPY_HEADER_BYTES = 128;

export interface NpyHeader {
  dtype: DType;
  shape: number[];
  headerBytes: number;
}

export function elementCount(shape: readonly number[]): number {
  return shape.reduce((count, extent) => count * extent, 1);
}

export function encodeNpyHeader(dtype: DType, shape: readonly number[]): Buffer {
  const extents = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const fields = `{'descr': '${descriptions[dtype]}', 'fortran_order': False, 'shape': (${extents}), }`;
  const header = Buffer.from(`${`${MAGIC}\x01\x00..${fields}`.padEnd(NPY_HEADER_BYTES - 1)}\n`, 'latin1');
  header.writeUInt16LE(NPY_HEADER_BYTES - 10, 8);
  return header;
}

/** `description` is NumPy's name for the type. `subject` begins the messages. */
export function parseNpyHeader(
  start: Buffer,
  subject: string,
): Omit<NpyHeader, 'dtype'> & { description: string } {
  const refuse = (problem: string): InputError => new InputError(`${subject} ${problem}.`);
  if (start.length < 12 || start.toString('latin1', 0, 6) !== MAGIC)
    throw refuse('is not a NumPy array file');
  const headerBytes = start[6] === 1 ? 10 + start.readUInt16LE(8) : 12 + start.readUInt32LE(8);
  const text = start.toString('latin1', 10, headerBytes);
  const description = /'descr':\s*'([^']*)'/.exec(text)?.[1];
  const extents = /'shape':\s*\(([\dL,\s]*)\)/.exec(text)?.[1];
  const shape = (extents?.match(/\d+/g) ?? []).map(Number);
  if (!description || extents === undefined || !Number.isSafeInteger(elementCount(shape)))
    throw refuse('has a damaged header');
  if (!/'fortran_order':\s*False/.test(text)) throw refuse('is in Fortran order; save it in C order');
  return { description, shape, headerBytes };
}

export function readNpyHeader(file: string): NpyHeader {
  const start = Buffer.alloc(4096);
  const descriptor = openSync(file, 'r');
  try {
    readSync(descriptor, start);
  } finally {
    closeSync(descriptor);
  }
  const { description, ...header } = parseNpyHeader(start, path.basename(file));
  const dtype = (Object.keys(descriptions) as DType[]).find((name) => descriptions[name] === description);
  if (!dtype)
    throw new InputError(`${path.basename(file)} holds the type ${description}, which Weft does not read.`);
  return { dtype, ...header };
}
