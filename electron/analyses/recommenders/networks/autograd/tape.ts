// Reverse-mode differentiation. An operation computes at once, and leaves on the tape the way to pass its result's
// gradient back to its operands. Tensors are differentiated; an operand that is a bare array is a constant.
import type { Backend } from '../../../../common/backend/backend.ts';
import type { Floats, Output } from '../../../../common/backend/handles.ts';
import { Scope } from '../../../../common/backend/scope.ts';
import { randomWord } from '../../../../common/random-word.ts';
import type { BufferPool } from './buffer-pool.ts';

/** A table on the device. Two tensors on one array share their gradient. */
export interface Tensor {
  readonly values: Floats;
  readonly rows: number;
  readonly width: number;
}

type Backward = (gradient: Floats) => Promise<void>;

export interface Training {
  /** Fixes the step's random choices. */
  seed: number;
  /** One value, which each term of the loss is added to. */
  loss: Floats;
}

/** One pass through a network. Its tensors last until it closes, or until `backward` has passed them. */
export class Tape {
  readonly backend: Backend;
  readonly pool: BufferPool;
  /** Released when the tape closes. */
  readonly scope: Scope;
  /** Absent when the pass only predicts. */
  readonly training: Training | undefined;
  readonly #borrowed = new Set<Floats>();
  readonly #gradients = new Map<Floats, Floats>();
  readonly #steps: (() => Promise<void>)[] = [];
  readonly #cleanUps: (() => void)[] = [];
  #draws = 0;

  constructor(pool: BufferPool, training?: Training) {
    this.backend = pool.backend;
    this.pool = pool;
    this.scope = new Scope(pool.backend);
    this.training = training;
  }

  nextSeed(): number {
    return randomWord(this.training?.seed ?? 0, this.#draws++);
  }

  /** Not cleared. */
  async scratch(length: number): Promise<Floats> {
    const array = await this.pool.take(length);
    this.#borrowed.add(array);
    return array;
  }

  async filled(length: number, value: number): Promise<Floats> {
    const result = await this.scratch(length);
    await this.backend.elementwise({ operation: 'replace', left: result, right: value, result });
    return result;
  }

  async constant(values: Float32Array): Promise<Floats> {
    const array = await this.scratch(values.length);
    await this.backend.write(array, 0, values);
    return array;
  }

  /** Writes or adds `scale` × `left`, with no gradient. */
  scaled(left: Floats, scale: number, output: Output): Promise<void> {
    return this.backend.elementwise({ operation: 'copy', left, scale, ...output });
  }

  /** A new tensor, which `forward` fills. `backward` may overwrite the gradient that it is given. */
  async compute(
    rows: number,
    width: number,
    forward: (result: Floats) => Promise<void>,
    backward: (gradient: Floats, result: Floats) => Promise<void>,
  ): Promise<Tensor> {
    const values = await this.scratch(rows * width);
    await forward(values);
    this.onBackward(async () => {
      const gradient = this.#gradients.get(values);
      if (gradient) await backward(gradient, values);
      // Nothing earlier on the tape needs either, and the next to borrow them finds them in the cache.
      this.#gradients.delete(values);
      for (const array of gradient ? [gradient, values] : [values]) this.#giveBack(array);
    });
    return { values, rows, width };
  }

  /** For an operation that changed a tensor in place: `backward` turns the new gradient into the old. */
  amended(tensor: Tensor, backward: Backward): Tensor {
    this.onBackward(async () => {
      const gradient = this.gradientOf(tensor);
      if (gradient) await backward(gradient);
    });
    return tensor;
  }

  onBackward(step: () => Promise<void>): void {
    if (this.training) this.#steps.push(step);
  }

  /** Where to put one contribution to a tensor's gradient. The first overwrites, so nothing is cleared. */
  async into({ values }: Tensor): Promise<Required<Output>> {
    const known = this.#gradients.get(values);
    if (known) return { result: known, accumulate: true };
    const result = await this.scratch(values.length);
    this.#gradients.set(values, result);
    return { result, accumulate: false };
  }

  /** For a contribution that covers only part of the gradient, and so must be added. */
  async sumInto({ values }: Tensor): Promise<Floats> {
    if (!this.#gradients.has(values)) this.#gradients.set(values, await this.filled(values.length, 0));
    return this.#gradients.get(values)!;
  }

  /** Absent when the loss does not depend on the tensor. */
  gradientOf({ values }: Tensor): Floats | undefined {
    return this.#gradients.get(values);
  }

  /** Finds the gradient of the loss for each tensor that was made outside the tape. */
  async backward(): Promise<void> {
    for (const step of this.#steps.splice(0).reverse()) await step();
  }

  onClose(cleanUp: () => void): void {
    this.#cleanUps.push(cleanUp);
  }

  close(): void {
    for (const array of this.#borrowed) this.#giveBack(array);
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
    this.scope.release();
  }

  #giveBack(array: Floats): void {
    if (this.#borrowed.delete(array)) this.pool.give(array);
  }
}

export async function withTape<T>(
  pool: BufferPool,
  training: Training | undefined,
  body: (tape: Tape) => Promise<T>,
): Promise<T> {
  const tape = new Tape(pool, training);
  try {
    return await body(tape);
  } finally {
    tape.close();
  }
}
