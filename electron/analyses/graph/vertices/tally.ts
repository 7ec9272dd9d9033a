/** How often each value occurs, by value. None is negative. */
export function countEach(values: Int32Array): Int32Array {
  let most = 0;
  for (let at = 0; at < values.length; at++) if (values[at]! > most) most = values[at]!;
  const counts = new Int32Array(most + 1);
  for (let at = 0; at < values.length; at++) counts[values[at]!]!++;
  return counts;
}

/** The values that occur, the least first. */
export function tally(counts: Int32Array): [value: number, count: number][] {
  const found: [number, number][] = [];
  for (let value = 0; value < counts.length; value++)
    if (counts[value]! > 0) found.push([value, counts[value]!]);
  return found;
}

/** Each value's place when they are sorted, with equals in their order. A counting sort, for small whole numbers. */
export function placesOf(values: Int32Array, direction: 'ascending' | 'descending'): Int32Array {
  const next = countEach(values);
  for (let step = 0, total = 0; step < next.length; step++) {
    const value = direction === 'ascending' ? step : next.length - 1 - step;
    total += next[value]!;
    next[value] = total - next[value]!;
  }
  const places = new Int32Array(values.length);
  for (let at = 0; at < values.length; at++) places[at] = next[values[at]!]!++;
  return places;
}

/** In place, since a second array of millions costs more than the sums. */
export function countFromOne(numbers: Int32Array): Int32Array {
  for (let at = 0; at < numbers.length; at++) numbers[at]!++;
  return numbers;
}
