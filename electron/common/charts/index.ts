import type { RunRecord } from '../run.ts';
import { diagnosticCharts } from './als-diagnostics.ts';
import { curveCharts } from './als.ts';
import type { ChartSpec } from './chart.ts';
import { cliquesChart } from './cliques.ts';

const builders: Record<string, ((run: RunRecord) => ChartSpec | ChartSpec[])[]> = {
  als: [curveCharts, diagnosticCharts],
  'implicit-als': [curveCharts, diagnosticCharts],
  cliques: [cliquesChart],
};

/** The charts that a report shows for a finished run. */
export function runCharts(run: RunRecord): ChartSpec[] {
  return (builders[run.analysis] ?? []).flatMap((build) => build(run));
}
