import type { Analysis } from '../../analysis.ts';
import { cliquesAnalysis } from '../cliques/run.ts';
import { motifsAnalysis } from '../motifs/run.ts';

export const countingAnalyses: Analysis[] = [cliquesAnalysis, motifsAnalysis];
