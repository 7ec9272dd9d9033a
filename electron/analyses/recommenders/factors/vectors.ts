export function dot(a: ArrayLike<number>, b: ArrayLike<number>, length = a.length): number {
  let sum = 0;
  for (let at = 0; at < length; at++) sum += a[at]! * b[at]!;
  return sum;
}

/** Scales each row to length 1, in place. A row of zeros stays so. */
export function normaliseRows(table: Float32Array, width: number): Float32Array {
  for (let start = 0; start < table.length; start += width) {
    const row = table.subarray(start, start + width);
    const length = Math.sqrt(dot(row, row)) || 1;
    for (let at = 0; at < width; at++) row[at]! /= length;
  }
  return table;
}
