import type { Analysis } from '../../analysis.ts';
import { cliquesAnalysis } from './cliques.ts';
import { motifsAnalysis } from './motifs.ts';

export const countingAnalyses: Analysis[] = [cliquesAnalysis, motifsAnalysis];
