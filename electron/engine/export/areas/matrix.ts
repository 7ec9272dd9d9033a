import { heatMap } from '../../../analyses/matrix/heat-map.ts';
import type { ChartSpec } from '../../../common/charts/chart.ts';
import { heatMapChart } from '../../../analyses/matrix/charts.ts';
import type { DatasetRecord } from '../../../common/dataset.ts';
import { hasFactors, heatMapRequestSchema } from '../../../common/datasets/matrix-picture.ts';
import { tableOf } from '../../../common/project/result-tables.ts';
import { findFactorErrors } from '../../runs/model/factor-errors.ts';
import type { RunSource, RunTable, RunTables } from '../run-tables.ts';

export async function heatMapOf(
  { project, workspace, monitor }: Omit<RunSource, 'run'>,
  { id, kind }: DatasetRecord,
  bins?: number,
): Promise<ChartSpec> {
  const request = { project, datasetId: id, choice: { backend: 'cpu' } } as const;
  const picture = heatMapRequestSchema.parse({ bins });
  return heatMapChart(
    kind,
    await workspace.withSession(request, monitor, (session) => heatMap(session, picture)),
  );
}

const factorErrors: RunTable = {
  name: 'factor-errors',
  title: 'Error left after each factor',
  async export({ run, project, ...context }, write) {
    const errors = await findFactorErrors({ project, runId: run.id }, context);
    const { columns, rows } = tableOf(
      this.name,
      this.title,
      errors.map((error) => ({ ...error })),
    );
    await write({ columns, batches: [rows] });
  },
};

export const factorErrorTables: RunTables = (run) => (hasFactors(run) ? [factorErrors] : []);
