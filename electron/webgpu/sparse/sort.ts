import type { GpuArray } from '../runtime/gpu-array.ts';
import type { Gpu } from '../runtime/gpu.ts';
import { exclusiveScan } from './scan.ts';
import source from './sort.wgsl?raw';

type Words = GpuArray<'uint32' | 'int32' | 'float32'>;
type Pairs = [keys: Words, payload: Words];

const DIGIT_BITS = 8;
const LEAST_RUN = 256;
const MOST_RUNS = 1 << 16;
const PAIR_COST = 64;

async function sortByDigit(
  gpu: Gpu,
  from: Pairs,
  to: Pairs,
  shift: number,
  bits: number,
  number: boolean,
): Promise<void> {
  const count = from[0].length;
  const perPage = gpu.facts.bindingBytes / 4;
  const affordable = Math.max(1, Math.floor(gpu.memory.room / (16 << bits)));
  const runs = Math.min(Math.ceil(count / LEAST_RUN), MOST_RUNS, perPage >> bits, affordable);
  const runLength = Math.ceil(count / runs);
  const shared = { runs, run_length: runLength, shift, mask: 2 ** bits - 1, number: Number(number) };

  async function walk(cursors: GpuArray, low: number, high: number): Promise<void> {
    for (let page = 0; page < count; page += perPage) {
      await gpu.inLaunches(
        { label: 'sort', count: Math.min(perPage, count - page), cost: PAIR_COST },
        (first, last) => {
          const [begin, end] = [page + first, page + last];
          gpu.dispatch({
            label: 'sort',
            source,
            u32: { ...shared, begin, end, low, high },
            read: {
              keys: from[0].window(begin, end).as('u32'),
              payload: from[1].window(begin, end).as('u32'),
            },
            write: {
              cursors,
              sorted_keys: to[0].window(low, high).as('u32'),
              sorted_payload: to[1].window(low, high).as('u32'),
            },
            groups: Math.ceil(((end - begin) / runLength + 1) / 64),
          });
        },
      );
    }
  }

  await gpu.withScratch(async (scratch) => {
    const [starts, cursors] = [scratch('uint32', runs << bits), scratch('uint32', runs << bits)];
    await walk(starts, 0, 0);
    exclusiveScan(gpu, starts);
    const reach = perPage * Math.floor((gpu.facts.storageBuffers - 3) / 2);
    for (let low = 0; low < count; low += reach) {
      gpu.copy(starts, cursors);
      await walk(cursors, low, Math.min(count, low + reach));
    }
  });
}

/**
 * Sorts both arrays in place, and stably, by the lowest `bits` of the keys, taken as unsigned. With `number`, the
 * payload is first set to 0, 1, 2…, and so ends as the order.
 */
export function sortPairs(
  gpu: Gpu,
  keys: Words,
  payload: Words,
  bits: number,
  number = false,
): Promise<void> {
  return gpu.withScratch(async (scratch) => {
    if (keys.length === 0) return;
    let from: Pairs = [keys, payload];
    let to: Pairs = [scratch('uint32', keys.length), scratch('uint32', keys.length)];
    const passes = Math.max(1, Math.ceil(bits / DIGIT_BITS));
    const digitBits = Math.ceil(bits / passes);
    for (let pass = 0; pass < passes; pass++) {
      const shift = pass * digitBits;
      await sortByDigit(gpu, from, to, shift, Math.min(digitBits, bits - shift), number && pass === 0);
      [from, to] = [to, from];
    }
    if (from[0] === keys) return;
    gpu.copy(from[0], keys);
    gpu.copy(from[1], payload);
  });
}

/** The bits that keys below `count` take. */
export function bitsBelow(count: number): number {
  return 32 - Math.clz32(Math.max(count - 1, 0));
}
