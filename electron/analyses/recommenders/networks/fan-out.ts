// How many edges a mini-batch draws around each node: "10,5" is 10 of each type on the first hop and 5 on the
// next, and "2/2/4/8/8,all" gives each of five types its own number on the first.
import { EVERY_EDGE } from '../../../common/backend/sampling-ops.ts';
import { InputError } from '../../../common/errors.ts';
import { formatQuantity } from '../../../common/format.ts';

/** A list for each hop, or nothing when the text is not a fan-out. */
export function parseFanOut(text: string): number[][] | undefined {
  const hops = text
    .trim()
    .split(/\s*[,;]\s*|\s+/)
    .map((hop) =>
      hop.split('/').map((word) => (word === 'all' ? EVERY_EDGE : /^\d{1,9}$/.test(word) && Number(word))),
    );
  return hops.flat().every(Boolean) ? (hops as number[][]) : undefined;
}

/** One number for each type of each hop. The last hop that is given stands for any further. */
export function fanOutsFor(text: string, hops: number, types: number): number[][] {
  const given = parseFanOut(text)!;
  if (given.length > hops)
    throw new InputError(`The fan-out "${text}" has ${given.length} hops, and the model reads only ${hops}.`);
  return Array.from({ length: hops }, (_, hop) => {
    const numbers = given[Math.min(hop, given.length - 1)]!;
    if (numbers.length === 1) return Array<number>(types).fill(numbers[0]!);
    if (numbers.length === types) return numbers;
    throw new InputError(
      `The fan-out "${text}" has ${numbers.length} numbers for one hop, and the graph has ${formatQuantity(types, 'edge type')}.`,
    );
  });
}
