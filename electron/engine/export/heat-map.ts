import { heatMap } from '../../analyses/matrix/heat-map.ts';
import type { ChartSpec } from '../../common/charts/chart.ts';
import { heatMapChart } from '../../analyses/matrix/charts.ts';
import type { DatasetRecord } from '../../common/dataset.ts';
import { heatMapRequestSchema } from '../../common/datasets/matrix-picture.ts';
import type { ProjectSnapshot } from '../project/working/layout.ts';
import type { TaskContext } from '../runs/workspace.ts';

export async function heatMapOf(
  { project, workspace, monitor }: TaskContext & { project: ProjectSnapshot },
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
