import type { Analysis } from '../../analysis.ts';

export const countingAnalyses: Analysis[] = [];
