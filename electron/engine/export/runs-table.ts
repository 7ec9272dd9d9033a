import type { ProjectContents } from '../../common/project/manifest.ts';
import { passedOn } from '../project/passed-on.ts';
import { resultTables, SUMMARY_TABLE, tableOf } from '../../common/project/result-tables.ts';
import type { SmallTable } from '../../common/table.ts';
import { namedParameters } from '../../analyses/experiments/summary.ts';

/** A row for each run: what it was, its parameters, and the plain values of its result. */
export function runsTable(project: ProjectContents): SmallTable {
  const records = passedOn(project).runs.map((run) => {
    const summary = resultTables(run).find(({ name }) => name === SUMMARY_TABLE);
    const results = summary?.columns.map(({ name }, at) => [`result.${name}`, summary.rows[0]![at]]) ?? [];
    return {
      run: run.name,
      dataset: project.datasets.find(({ id }) => id === run.datasetId)?.name,
      analysis: run.analysis,
      status: run.status,
      createdAt: run.createdAt,
      backend: run.backend?.name,
      loadSeconds: run.seconds?.load,
      computeSeconds: run.seconds?.compute,
      note: run.note,
      ...Object.fromEntries([...namedParameters(run, project), ...results]),
    };
  });
  return tableOf('runs', 'All runs', records);
}
