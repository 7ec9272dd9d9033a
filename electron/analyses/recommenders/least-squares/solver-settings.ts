import type { SolverSettings } from '../../../common/backend/als-ops.ts';
import type { Ridge } from './parameters.ts';

export interface SolverChoice {
  solver: SolverSettings['solver'];
  cgSteps: number;
  arithmetic: 'auto' | 'float32';
}

export function solverSettings(
  { solver, cgSteps, arithmetic }: SolverChoice,
  { lambda, ridgeExponent, biasLambda }: Ridge,
): SolverSettings {
  return {
    ridgePerRow: 0,
    ridgePerEntry: lambda,
    ridgeExponent,
    biasRidge: biasLambda,
    solver,
    cgSteps,
    allowFloat16: arithmetic === 'auto',
  };
}

export function exactSettings(ridge: Ridge): SolverSettings {
  return solverSettings({ solver: 'exact', cgSteps: 1, arithmetic: 'float32' }, ridge);
}
