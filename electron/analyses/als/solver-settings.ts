import type { SolverSettings } from '../../common/backend/als-ops.ts';

export interface SolverChoice {
  lambda: number;
  solver: SolverSettings['solver'];
  cgSteps: number;
  arithmetic: 'auto' | 'float32';
}

/** Explicit ALS weights λ by each row's ratings, and implicit ALS does not. */
export function solverSettings(
  { lambda, solver, cgSteps, arithmetic }: SolverChoice,
  implicit: boolean,
): SolverSettings {
  return {
    ridgePerRow: implicit ? lambda : 0,
    ridgePerEntry: implicit ? 0 : lambda,
    solver,
    cgSteps,
    allowFloat16: arithmetic === 'auto',
  };
}
