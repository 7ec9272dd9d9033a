import { InputError } from '../../../../common/errors.ts';
import type { Tape } from './tape.ts';
import type { Weights } from './weights.ts';

const MOMENTS = { beta1: 0.9, beta2: 0.999, epsilon: 1e-8 };
/** The average follows about this last share of the steps, until it reaches its full length. */
const WARM_UP_SHARE = 0.2;

export interface AdamSettings {
  learningRate: number;
  /** For the tables that have any, by name. */
  decays?: Record<string, number>;
  /** The longest that the gradient of all the weights together may be. It costs one read a step. */
  clip?: number;
  /** About how many steps the running average spans. */
  averaging: number;
}

/** `average` is what predicts: it smooths out the noise of single steps, as a falling learning rate would. */
export const adamParts = ['current', 'mean', 'meanSquare', 'average'] as const;
export type AdamState = Record<(typeof adamParts)[number], Weights>;

export function divergence(): InputError {
  return new InputError(
    'Training broke down: the weights grew past what float32 holds. Lower the learning rate.',
  );
}

async function gradientLength(tape: Tape, weights: Weights): Promise<number> {
  const result = await tape.filled(1, 0);
  for (const tensor of Object.values(weights)) {
    const table = tape.gradientOf(tensor);
    if (table) await tape.backend.columnSums({ table, width: 1, squares: true, result, accumulate: true });
  }
  const length = Math.sqrt((await tape.backend.read(result))[0]!);
  if (!Number.isFinite(length)) throw divergence();
  return length;
}

/** Follows the gradients that the tape found. `step` counts from 1. */
export async function adamStep(
  tape: Tape,
  state: AdamState,
  settings: AdamSettings,
  step: number,
): Promise<void> {
  const { backend } = tape;
  const { learningRate: rate, decays, clip, averaging } = settings;
  const gradientScale = clip ? Math.min(1, clip / (await gradientLength(tape, state.current))) : 1;
  const pull = 1 / Math.max(1, Math.min(averaging, WARM_UP_SHARE * step));
  for (const [name, tensor] of Object.entries(state.current)) {
    const gradient = tape.gradientOf(tensor);
    if (!gradient) continue;
    const [parameters, average] = [tensor.values, state.average[name]!.values];
    const [mean, meanSquare] = [state.mean[name]!.values, state.meanSquare[name]!.values];
    await backend.adamStep({
      parameters,
      gradient,
      mean,
      meanSquare,
      step,
      rate,
      gradientScale,
      weightDecay: decays?.[name],
      ...MOMENTS,
    });
    await backend.elementwise({
      operation: 'subtract',
      left: parameters,
      right: average,
      scale: pull,
      result: average,
      accumulate: true,
    });
  }
}
