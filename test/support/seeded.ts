/** Uniform numbers in [0, 1) from a 32-bit linear congruential generator. */
export function seeded(seed) {
  let state = seed >>> 0;
  return () => (state = (Math.imul(1664525, state) + 1013904223) >>> 0) / 2 ** 32;
}
