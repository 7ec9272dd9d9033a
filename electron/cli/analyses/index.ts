import { derivedGraphsArea } from '../derived-graphs.ts';
import { countingArea } from './counting.ts';
import type { AnalysisExtras, CliArea } from './extras.ts';
import { graphArea } from './graph.ts';
import { matchingArea } from './matching.ts';
import { recommenderArea } from './recommender.ts';

export const areas: CliArea[] = [recommenderArea, countingArea, matchingArea, graphArea, derivedGraphsArea];

export function extrasOf(analysis: string): AnalysisExtras {
  return areas.find(({ analyses = {} }) => Object.hasOwn(analyses, analysis))?.analyses?.[analysis] ?? {};
}
