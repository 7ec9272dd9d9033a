import path from 'node:path';
import { chunkTypes, type DType } from '../../../common/arrays.ts';
import { InputError } from '../../../common/errors.ts';
import { readPart, wholeFile, type ByteSource } from './byte-source.ts';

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

function headerOf(source: ByteSource, name: string): NpyHeader {
  const start = readPart(source, 0, Buffer.alloc(Math.min(source.bytes, 4096)));
  const { description, ...header } = parseNpyHeader(start, name);
  const dtype = (Object.keys(descriptions) as DType[]).find((type) => descriptions[type] === description);
  if (!dtype) throw new InputError(`${name} holds the type ${description}, which Weft does not read.`);
  return { dtype, ...header };
}

export function readNpyHeader(file: string): NpyHeader {
  return headerOf(wholeFile(file), path.basename(file));
}

export interface NpyLayout {
  dtype: DType;
  length: number;
  headerBytes: number;
}

/** Of an array that is exactly as long as its header says. `name` begins the messages. */
export function npyLayout(source: ByteSource, name: string): NpyLayout {
  const { dtype, shape, headerBytes } = headerOf(source, name);
  const [length, width] = [elementCount(shape), chunkTypes[dtype].BYTES_PER_ELEMENT];
  if (headerBytes % width !== 0 || source.bytes !== headerBytes + length * width)
    throw new InputError(`${name} is not as long as its header says.`);
  return { dtype, length, headerBytes };
}
