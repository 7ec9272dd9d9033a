import type { RunRecord } from '../run.ts';
import { diagnosticCharts } from './als-diagnostics.ts';
import { curveCharts } from './als.ts';
import { censusChart, zScoreChart } from './census.ts';
import type { ChartSpec } from './chart.ts';
import { cliquesChart } from './cliques.ts';
import { convergenceChart } from './convergence.ts';
import { frequentPatterns, supportChart } from './frequent.ts';
import { patternChart } from './match.ts';
import { labelCountsChart, measureCharts, topScoresChart } from './vertices.ts';

/** A builder gives nothing for a run that its chart does not apply to. */
const builders: Record<string, ((run: RunRecord) => ChartSpec | ChartSpec[] | undefined)[]> = {
  als: [curveCharts, diagnosticCharts],
  'implicit-als': [curveCharts, diagnosticCharts],
  'star-gcn': [curveCharts, diagnosticCharts],
  lightgcn: [curveCharts, diagnosticCharts],
  cliques: [cliquesChart],
  motifs: [censusChart, zScoreChart],
  match: [patternChart],
  frequent: [(run) => supportChart(frequentPatterns(run))],
  pagerank: [topScoresChart, convergenceChart],
  propagate: [labelCountsChart, convergenceChart],
  measures: [measureCharts],
};

/** The charts that a report shows for a finished run. */
export function runCharts(run: RunRecord): ChartSpec[] {
  return (builders[run.analysis] ?? []).flatMap((build) => build(run) ?? []);
}
