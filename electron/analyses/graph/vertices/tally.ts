/** How often each value occurs, the least first. */
export function tally(values: Int32Array): [value: number, count: number][] {
  const counts = new Int32Array(values.reduce((most, value) => Math.max(most, value), 0) + 1);
  for (const value of values) counts[value]!++;
  const found: [number, number][] = [];
  counts.forEach((count, value) => count > 0 && found.push([value, count]));
  return found;
}
