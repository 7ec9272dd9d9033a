import { dot } from '../factors/vectors.ts';

/** As in the native solver: without a ridge, an unknown that the ratings leave open is 0. */
const PIVOT_FLOOR = 2e-6;

/** Overwrites a lower triangle with its Cholesky factor, and returns the function that solves with it. */
export function factorise(rows: Float64Array[]): (target: ArrayLike<number>) => Float64Array {
  const over = (value: number, pivot: number): number => (pivot > 0 ? value / pivot : 0);
  rows.forEach((row, i) => {
    for (let j = 0; j < i; j++) row[j] = over(row[j]! - dot(row, rows[j]!, j), rows[j]![j]!);
    const pivot = row[i]! - dot(row, row, i);
    row[i] = pivot > PIVOT_FLOOR * row[i]! ? Math.sqrt(pivot) : 0;
  });
  return (target) => {
    const x = Float64Array.from(target);
    rows.forEach((row, i) => (x[i] = over(x[i]! - dot(row, x, i), row[i]!)));
    for (let i = x.length - 1; i >= 0; i--) {
      x[i] = over(x[i]!, rows[i]![i]!);
      for (let j = 0; j < i; j++) x[j]! -= rows[i]![j]! * x[i]!;
    }
    return x;
  };
}
