import { randomWord } from '../../../../common/random-word.ts';

/** The few random numbers of one draw that are not made on the device. */
export class ChainRandom {
  readonly #seed: number;
  #counter = 0;

  constructor(seed: number) {
    this.#seed = seed;
  }

  word(): number {
    return randomWord(this.#seed, this.#counter++);
  }

  /**
   * The precisions of normal values around 0, given their sums of `squares`: a line for each group of `sizes` values.
   * The prior counts as one more value, whose square is `priorSquare`.
   */
  precisions(sizes: number[], squares: ArrayLike<number>, priorSquare: number): Float32Array {
    const width = squares.length / sizes.length;
    return Float32Array.from(
      squares,
      (square, at) => (2 * this.#gamma((sizes[Math.floor(at / width)]! + 1) / 2)) / (square + priorSquare),
    );
  }

  #uniform(): number {
    return (this.word() + 0.5) / 2 ** 32;
  }

  /** With a shape of at least 1, by Marsaglia and Tsang (2000). */
  #gamma(shape: number): number {
    const d = shape - 1 / 3;
    for (;;) {
      const x = Math.sqrt(-2 * Math.log(this.#uniform())) * Math.cos(2 * Math.PI * this.#uniform());
      const v = (1 + x / Math.sqrt(9 * d)) ** 3;
      if (v > 0 && Math.log(this.#uniform()) < (x * x) / 2 + d * (1 - v + Math.log(v))) return d * v;
    }
  }
}
