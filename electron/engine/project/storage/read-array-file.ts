import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../../../common/errors.ts';
import { elementCount, readNpyHeader } from './npy.ts';

const LARGEST_BYTES = 2 ** 30;

/** Reads a user's `.npy` file of float32 or float64. It is not mapped, since it may change under us. */
export function readArrayFile(file: string): { shape: number[]; values: Float32Array } {
  const name = path.basename(file);
  const status = statSync(file, { throwIfNoEntry: false });
  const where = file === name ? ' in the current folder' : '';
  if (!status?.isFile()) throw new InputError(`There is no file ${file}${where}.`);
  if (status.size > LARGEST_BYTES) throw new InputError(`${name} is larger than the limit of 1 GB.`);
  const { dtype, shape, headerBytes } = readNpyHeader(file);
  if (dtype !== 'float32' && dtype !== 'float64') throw new InputError(`${name} holds ${dtype}, not floats.`);
  const Floats = dtype === 'float32' ? Float32Array : Float64Array;
  const { buffer } = new Uint8Array(readFileSync(file).subarray(headerBytes));
  if (buffer.byteLength !== elementCount(shape) * Floats.BYTES_PER_ELEMENT) {
    throw new InputError(`${name} is not as long as its header says.`);
  }
  return { shape, values: new Float32Array(new Floats(buffer)) };
}
