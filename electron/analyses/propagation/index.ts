import type { Analysis } from '../analysis.ts';
import { measureVertices } from '../vertices/measures.ts';
import { propagateLabels } from './labels.ts';
import { rankVertices } from './pagerank.ts';

export const graphAnalyses: Analysis[] = [rankVertices, propagateLabels, measureVertices];
