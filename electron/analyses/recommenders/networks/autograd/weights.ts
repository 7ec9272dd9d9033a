import { CHUNK_LENGTH } from '../../../../common/arrays.ts';
import type { Backend } from '../../../../common/backend/backend.ts';
import type { Floats } from '../../../../common/backend/handles.ts';
import type { Scope } from '../../../../common/backend/scope.ts';
import { randomWord } from '../../../../common/random-word.ts';
import type { ArrayStore } from '../../../analysis.ts';
import type { Tensor } from './tape.ts';

export interface WeightShape {
  rows: number;
  width: number;
  /** It starts uniform between this and its negative. */
  spread: number;
  /** Rows that start at 0 all the same. */
  isBlank?(row: number): boolean;
}

export type WeightShapes = Record<string, WeightShape>;
/** What a network learns, by name. */
export type Weights = Record<string, Tensor>;

/** Keeps a signal at about the same size through a layer, both ways. */
export function glorotSpread(inputs: number, outputs: number): number {
  return Math.sqrt(6 / (inputs + outputs));
}

export function layerShapes(name: string, inputs: number, outputs: number): WeightShapes {
  return {
    [`${name}-weights`]: { rows: inputs, width: outputs, spread: glorotSpread(inputs, outputs) },
    [`${name}-bias`]: { rows: 1, width: outputs, spread: 0 },
  };
}

async function weightsOf(
  shapes: WeightShapes,
  make: (name: string, length: number) => Promise<Floats>,
): Promise<Weights> {
  const weights: Weights = {};
  for (const [name, { rows, width }] of Object.entries(shapes))
    weights[name] = { values: await make(name, rows * width), rows, width };
  return weights;
}

export function zeroWeights(backend: Backend, scope: Scope, shapes: WeightShapes): Promise<Weights> {
  return weightsOf(shapes, async (_, length) => scope.own(await backend.allocate('float32', length)));
}

/** A seed gives the same start on every backend. */
export async function randomWeights(
  backend: Backend,
  scope: Scope,
  shapes: WeightShapes,
  seed: number,
): Promise<Weights> {
  const weights = await zeroWeights(backend, scope, shapes);
  for (const [place, [name, shape]] of Object.entries(shapes).entries()) {
    const { rows, width, spread } = shape;
    const pageRows = Math.ceil(CHUNK_LENGTH / width);
    for (let first = 0; first < rows && spread > 0; first += pageRows) {
      const page = new Float32Array(Math.min(pageRows, rows - first) * width);
      for (let row = first; row < Math.min(first + pageRows, rows); row++) {
        if (shape.isBlank?.(row)) continue;
        const rowSeed = randomWord(randomWord(seed, place), row);
        for (let at = 0; at < width; at++)
          page[(row - first) * width + at] = spread * (randomWord(rowSeed, at) / 2 ** 31 - 1);
      }
      await backend.write(weights[name]!.values, first * width, page);
    }
  }
  return weights;
}

export async function copyWeights(backend: Backend, source: Weights, target: Weights): Promise<void> {
  for (const [name, { values }] of Object.entries(source)) await backend.copy(values, target[name]!.values);
}

export async function saveWeights(
  backend: Backend,
  weights: Weights,
  arrays: ArrayStore,
  prefix = '',
): Promise<void> {
  for (const [name, { values, rows, width }] of Object.entries(weights))
    await backend.download(values, arrays.create(prefix + name, 'float32', [rows, width]));
}

export function loadWeights(
  backend: Backend,
  scope: Scope,
  shapes: WeightShapes,
  arrays: ArrayStore,
  prefix = '',
): Promise<Weights> {
  return weightsOf(shapes, async (name) =>
    scope.own(await backend.upload(arrays.open(prefix + name, 'float32'))),
  );
}
