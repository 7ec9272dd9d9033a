import { InputError } from '../common/errors.ts';
import { explicitAls } from './recommenders/models/als/run.ts';
import { implicitAls } from './recommenders/models/implicit-als/run.ts';
import type { Analysis } from './analysis.ts';
import { lightGcn } from './recommenders/models/lightgcn/run.ts';
import { starGcn } from './recommenders/models/star-gcn/run.ts';
import { countingAnalyses } from './mining/counting/index.ts';
import { matchingAnalyses } from './mining/matching/index.ts';
import { graphAnalyses } from './graph/index.ts';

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
