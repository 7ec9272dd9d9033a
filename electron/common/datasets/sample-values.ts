import { newChunk, type Chunk, type HostArray } from '../arrays.ts';

const [PIECES, PIECE_LENGTH] = [256, 64];

/** All of a small column, or pieces from all along a large one, which may be sorted. */
export function sampleOf<T extends 'float32' | 'float64'>(values: HostArray<T>): Chunk<T> {
  if (values.length <= PIECES * PIECE_LENGTH) return values.read();
  const sample = newChunk(values.dtype, PIECES * PIECE_LENGTH);
  for (let piece = 0; piece < PIECES; piece++) {
    const start = Math.floor((piece * (values.length - PIECE_LENGTH)) / (PIECES - 1));
    sample.set(values.read(start, PIECE_LENGTH), piece * PIECE_LENGTH);
  }
  return sample;
}
