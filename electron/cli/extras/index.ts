import { countingExtras } from './counting.ts';
import type { AnalysisExtras, ExtrasByAnalysis } from './extras.ts';
import { graphExtras } from './graph.ts';
import { matchingExtras } from './matching.ts';
import { recommenderExtras } from './recommender.ts';

const extras: ExtrasByAnalysis = {
  ...recommenderExtras,
  ...countingExtras,
  ...matchingExtras,
  ...graphExtras,
};

export function extrasOf(analysis: string): AnalysisExtras {
  return Object.hasOwn(extras, analysis) ? extras[analysis]! : {};
}
