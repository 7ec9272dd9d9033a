import type { Analysis } from '../analysis.ts';
import { measureVertices } from './measures/run.ts';
import { propagateLabels } from './propagate/run.ts';
import { rankVertices } from './pagerank/run.ts';

export const graphAnalyses: Analysis[] = [rankVertices, propagateLabels, measureVertices];
