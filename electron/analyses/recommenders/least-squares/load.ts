import { LEAST_SIGNAL } from '../factors/factor-scorer.ts';
import { factorModel, StoredFactors } from '../factors/stored-factors.ts';
import type { Model, StoredRun } from '../model.ts';
import { explainer } from './explain.ts';
import { foldIn, type UserEquations } from './fold-in.ts';
import { ridgeSchema } from './parameters.ts';

export function leastSquaresModel(stored: StoredRun, weigh?: UserEquations['weigh']): Model {
  const tables = new StoredFactors(stored);
  // A result without a ridge had its λ given.
  const ridge = ridgeSchema.parse({
    ridgeExponent: weigh ? 0 : 1,
    ...stored.run.parameters,
    ...stored.run.result,
  });
  const equations = { tables, ridge, weigh };
  return factorModel(tables, {
    leastSignal: weigh && LEAST_SIGNAL,
    embed: (history) => foldIn(equations, history),
    explain: (user, { bias }) => explainer(equations, user, bias),
  });
}
