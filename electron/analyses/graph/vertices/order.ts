// Orders millions of vertices without a comparison function. Equal keys keep their order.
import type { CancelFlag } from '../../../common/cancel-flag.ts';

const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;
/** Fewer texts than this are compared one with another. */
const FEW_TEXTS = 256;

/** A key's bits, changed so that they rise as unsigned numbers in the order wanted. NaN is last either way. */
function sortableWords(keys: ArrayLike<number>, falling: boolean): [low: Uint32Array, high: Uint32Array] {
  const [low, high] = [new Uint32Array(keys.length), new Uint32Array(keys.length)];
  const float = new Float64Array(1);
  const words = new Int32Array(float.buffer);
  for (let at = 0; at < keys.length; at++) {
    // Adding to 0 turns −0 into 0.
    float[0] = falling ? 0 - keys[at]! : 0 + keys[at]!;
    const sign = words[1]! >> 31;
    // Negated and not inverted, so that the low bits of whole numbers stay 0 and need no pass.
    const borrow = sign !== 0 && words[0] === 0 ? 1 : 0;
    const missing = Number.isNaN(float[0]);
    low[at] = missing ? 0 : (words[0]! ^ sign) - sign;
    high[at] = missing ? 0xffffffff : (words[1]! ^ (sign | 0x80000000)) + borrow;
  }
  return [low, high];
}

/** The positions of the keys, in order of key: a radix sort that skips any digit that all keys share. */
export function orderBy(
  keys: ArrayLike<number>,
  direction: 'ascending' | 'descending',
  cancel?: CancelFlag,
): Int32Array {
  const { length } = keys;
  let [order, nextOrder] = [new Int32Array(length), new Int32Array(length)];
  for (let at = 0; at < length; at++) order[at] = at;
  let [words, nextWords] = [new Uint32Array(length), new Uint32Array(length)];
  for (const half of sortableWords(keys, direction === 'descending')) {
    for (let at = 0; at < length; at++) words[at] = half[order[at]!]!;
    for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
      cancel?.throwIfCancelled();
      const starts = new Int32Array(DIGITS + 1);
      for (let at = 0; at < length; at++) starts[((words[at]! >>> shift) & (DIGITS - 1)) + 1]!++;
      if (starts.includes(length)) continue;
      for (let digit = 0; digit < DIGITS; digit++) starts[digit + 1]! += starts[digit]!;
      for (let at = 0; at < length; at++) {
        const place = starts[(words[at]! >>> shift) & (DIGITS - 1)]!++;
        nextWords[place] = words[at]!;
        nextOrder[place] = order[at]!;
      }
      [order, nextOrder, words, nextWords] = [nextOrder, order, nextWords, words];
    }
  }
  return order;
}

/** Numbers the characters that occur, from 1, so that more of them fit in one number. */
function alphabetOf(texts: readonly string[]): { digits: Uint32Array; base: number } {
  const digits = new Uint32Array(1 << 16);
  for (const text of texts) for (let at = 0; at < text.length; at++) digits[text.charCodeAt(at)] = 1;
  let base = 1;
  digits.forEach((used, unit) => (digits[unit] = used && base++));
  return { digits, base };
}

/** In order of code units: by as many leading characters as a float64 holds, and then each tie by the next. */
export function orderByText(texts: readonly string[]): Int32Array {
  const { digits, base } = alphabetOf(texts);
  const span = Math.floor(52 / Math.log2(base + 1));
  const order = new Int32Array(texts.length).map((_, at) => at);
  const ties = [{ members: order, depth: 0 }];
  for (const { members, depth } of ties) {
    if (members.length < FEW_TEXTS) {
      members.sort((a, b) => (texts[a]! < texts[b]! ? -1 : texts[a] === texts[b] ? a - b : 1));
      continue;
    }
    const keys = new Float64Array(members).map((member) => {
      const text = texts[member]!;
      let key = 0;
      for (let at = depth; at < depth + span; at++)
        key = key * base + (at < text.length ? digits[text.charCodeAt(at)]! : 0);
      return key;
    });
    const places = orderBy(keys, 'ascending');
    members.set(places.map((place) => members[place]!));
    for (let start = 0, end = 0; start < places.length; start = end) {
      const key = keys[places[start]!]!;
      while (end < places.length && keys[places[end]!] === key) end++;
      // A last digit of 0 means that the texts have ended.
      if (end - start > 1 && key % base > 0)
        ties.push({ members: members.subarray(start, end), depth: depth + span });
    }
  }
  return order;
}

/** The positions of the `count` highest values, highest first, in one pass. */
export function highest(values: Float64Array | Int32Array, count: number): number[] {
  const best = (found: number[]): number[] =>
    found.sort((a, b) => values[b]! - values[a]! || a - b).slice(0, count);
  let found: number[] = [];
  let bar = -Infinity;
  for (let at = 0; at < values.length; at++) {
    if (values[at]! > bar && found.push(at) === 2 * count + 64) {
      found = best(found);
      bar = values[found.at(-1)!]!;
    }
  }
  return best(found);
}
