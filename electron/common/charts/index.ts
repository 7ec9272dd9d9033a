import type { RunRecord } from '../run.ts';
import { rmseChart } from './als.ts';
import type { ChartSpec } from './chart.ts';
import { cliquesChart } from './cliques.ts';

const builders: Record<string, ((run: RunRecord) => ChartSpec)[]> = {
  als: [rmseChart],
  cliques: [cliquesChart],
};

/** The charts that a report shows for a finished run. */
export function runCharts(run: RunRecord): ChartSpec[] {
  return (builders[run.analysis] ?? []).map((build) => build(run));
}
