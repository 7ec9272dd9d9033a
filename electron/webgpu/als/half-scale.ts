// Gathering the fixed side is what limits most GPUs, and float16 halves it. Sums stay in float32.
import type { Gpu } from '../runtime/gpu.ts';
import { largestWord } from '../runtime/largest.ts';
import type { Floats } from './padded-table.ts';
import type { Problem } from './problem.ts';

/** Magnitudes order as their bits do, with NaN above infinity. */
async function largestMagnitude(gpu: Gpu, values: Floats): Promise<number> {
  return new Float32Array(Uint32Array.of(await largestWord(gpu, values, 0x7fffffff)).buffer)[0]!;
}

/** What to multiply the fixed side by before rounding it to float16; undefined if it must stay float32. */
export async function halfScale(gpu: Gpu, problem: Problem): Promise<number | undefined> {
  const { matrix, fixed } = problem;
  if (!gpu.facts.f16 || !problem.allowFloat16 || problem.solver !== 'cg') return undefined;
  const factor = Math.max(await largestMagnitude(gpu, fixed.factors), fixed.biases ? 1 : 0);
  const measureValues = async (): Promise<{ weight: number; release(): void }> => ({
    weight: await largestMagnitude(gpu, matrix.values!),
    release() {},
  });
  const { weight } = problem.gram ? await matrix.derived('largest value', measureValues) : { weight: 1 };
  // Rounding moves an entry's term by up to 2^−11 of its size, which does not matter while the ridge is larger.
  const harmless = 2 ** -11 * weight * factor ** 2 <= problem.ridgePerRow + problem.ridgePerEntry;
  if (!harmless || !(factor > 2 ** -20 && factor < 2 ** 30)) return undefined;
  return 2 ** (14 - Math.ceil(Math.log2(factor)));
}
