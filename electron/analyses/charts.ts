import type { RunRecord } from '../common/run.ts';
import { diagnosticCharts } from './recommenders/charts/diagnostics.ts';
import { curveCharts } from './recommenders/charts/curves.ts';
import { censusChart, zScoreChart } from './mining/motifs/charts.ts';
import type { ChartSpec } from '../common/charts/chart.ts';
import { cliquesChart } from './mining/cliques/chart.ts';
import { convergenceChart } from './graph/solver/chart.ts';
import { frequentPatterns, supportChart } from './mining/frequent/chart.ts';
import { patternChart } from './mining/match/charts.ts';
import { labelCountsChart, measureCharts, topScoresChart } from './graph/vertices/charts.ts';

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
