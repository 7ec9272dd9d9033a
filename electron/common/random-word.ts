// Counter-based random numbers in 32-bit arithmetic, which C++, WGSL and JavaScript all compute alike.

function mix(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
  word = Math.imul(word ^ (word >>> 15), 0x735a2d97);
  return (word ^ (word >>> 15)) >>> 0;
}

/** The same as `random_word` in native/core/random_word.h. */
export function randomWord(seed: number, counter: number): number {
  const key = mix(seed + 0x9e3779b9);
  return mix(mix(counter ^ key) + key);
}
