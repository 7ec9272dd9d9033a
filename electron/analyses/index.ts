import { InputError } from '../common/errors.ts';
import { explicitAls } from './als/explicit.ts';
import { implicitAls } from './als/implicit.ts';
import type { Analysis } from './analysis.ts';
import { lightGcn } from './gnn/lightgcn/lightgcn.ts';
import { starGcn } from './gnn/star-gcn/star-gcn.ts';
import { countingAnalyses } from './mining/counting/index.ts';
import { matchingAnalyses } from './mining/matching/index.ts';
import { graphAnalyses } from './propagation/index.ts';

const analyses: readonly Analysis[] = [
  explicitAls,
  implicitAls,
  starGcn,
  lightGcn,
  ...countingAnalyses,
  ...matchingAnalyses,
  ...graphAnalyses,
];

export function analysisNamed(name: string): Analysis {
  const found = analyses.find(({ descriptor }) => descriptor.name === name);
  if (!found) throw new InputError(`There is no analysis called "${name}".`);
  return found;
}
