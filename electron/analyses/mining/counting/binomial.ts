/** C(n, k), which is 0 unless 0 ≤ k ≤ n. */
export function binomial(n: number, k: number): bigint {
  if (k < 0 || k > n) return 0n;
  let value = 1n;
  for (let step = 0; step < Math.min(k, n - k); step++) value = nextBinomial(value, n, step);
  return value;
}

/** C(n, k + 1), given C(n, k). */
export function nextBinomial(value: bigint, n: number, k: number): bigint {
  return (value * BigInt(n - k)) / BigInt(k + 1);
}
