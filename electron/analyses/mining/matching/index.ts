import type { Analysis } from '../../analysis.ts';

export const matchingAnalyses: Analysis[] = [];
