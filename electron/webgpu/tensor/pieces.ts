// Cuts rows into pieces of a bounded length, so that a hub costs no more than its size. The pieces of a long row
// leave partial results, which the next level treats as that row's entries, until one piece is left.
import type { GpuArray } from '../runtime/gpu-array.ts';
import type { GpuCsr, Releasable } from '../runtime/gpu-csr.ts';
import type { Gpu } from '../runtime/gpu.ts';
import type { Range } from './steps.ts';

/** Added to the slot of a piece that is all of its row, and so takes none. */
export const WHOLE = 2 ** 31;
/** A piece is its first entry, its end, its row, and its slot among the partial results. */
export const PIECE_WORDS = 4;

export interface Level {
  count: number;
  slots: number;
  words: Uint32Array;
  array: GpuArray<'uint32'>;
}

export interface Pieces extends Releasable {
  levels: Level[];
}

function cutLevels(
  gpu: Gpu,
  levels: Level[],
  length: number,
  offsets: ArrayLike<number>,
  rows?: number[],
): void {
  const piecesIn = (at: number): number => Math.max(1, Math.ceil((offsets[at + 1]! - offsets[at]!) / length));
  let count = 0;
  for (let at = 0; at + 1 < offsets.length; at++) count += piecesIn(at);
  const words = new Uint32Array(count * PIECE_WORDS);
  const [longRows, slotOffsets]: [number[], number[]] = [[], [0]];
  let slots = 0;
  for (let at = 0, word = 0; word < words.length; at++) {
    const pieces = piecesIn(at);
    const row = rows ? rows[at]! : at;
    for (let piece = 0, begin = offsets[at]!; piece < pieces; piece++, begin += length) {
      words[word++] = begin;
      words[word++] = Math.min(begin + length, offsets[at + 1]!);
      words[word++] = row;
      words[word++] = pieces > 1 ? slots++ : slots + WHOLE;
    }
    if (pieces === 1) continue;
    longRows.push(row);
    slotOffsets.push(slots);
  }
  levels.push({ count, slots, words, array: gpu.write(gpu.array('uint32', words.length), words) });
  if (slots > 0) cutLevels(gpu, levels, length, slotOffsets, longRows);
}

export function piecesOf(gpu: Gpu, matrix: GpuCsr, length: number): Promise<Pieces> {
  return matrix.derived(`pieces of ${length}`, () => {
    const levels: Level[] = [];
    const release = (): void => levels.forEach(({ array }) => array.release());
    try {
      cutLevels(gpu, levels, length, matrix.hostOffsets);
    } catch (error) {
      release();
      throw error;
    }
    return { levels, release };
  });
}

/** What a run of pieces touches. Each is a half-open range. */
export type Reach = Record<'pieces' | 'entries' | 'rows' | 'slots', Range>;

/** Cuts a run of pieces where it would touch too many entries or rows. */
export function* reachesOf(
  { words }: Level,
  [from, to]: Range,
  most: { entries: number; rows: number },
): Generator<Reach> {
  const field = (piece: number, word: number): number => words[piece * PIECE_WORDS + word]!;
  for (let begin = from, end; begin < to; begin = end) {
    const [entry, row] = [field(begin, 0), field(begin, 2)];
    end = begin + 1;
    for (let high = to; end < high;) {
      const middle = Math.floor((end + high) / 2);
      if (field(middle, 1) - entry <= most.entries && field(middle, 2) - row < most.rows) end = middle + 1;
      else high = middle;
    }
    yield {
      pieces: [begin, end],
      entries: [entry, field(end - 1, 1)],
      rows: [row, field(end - 1, 2) + 1],
      slots: [field(begin, 3) % WHOLE, (field(end - 1, 3) % WHOLE) + 1],
    };
  }
}
