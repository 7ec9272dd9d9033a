import { formatQuantity } from './quantity.ts';
import type { RunRecord } from './run.ts';

/** Says why a recommender's held-out figures cannot be trusted, if they cannot. */
export function leakWarning({ name, parameters, result }: RunRecord): string | undefined {
  const rows = result?.leakedRows;
  if (typeof rows !== 'number' || rows === 0) return undefined;
  const causes = [
    parameters.testDataset !== undefined && 'in both the training and the test data',
    parameters.startFrom !== undefined && 'trained on by the run that it started from',
  ];
  return `${name} is not measured fairly: the pairs of ${formatQuantity(rows, 'held-out row')} were ${causes.filter(Boolean).join(', or ')}.`;
}
