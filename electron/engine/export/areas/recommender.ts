import { topListsTable } from '../../../analyses/recommenders/questions/every-user.ts';
import { countOf } from '../../../common/dataset.ts';
import { silentMonitor } from '../../../common/progress.ts';
import { describeRestriction, listRequestOf } from '../../../analyses/recommenders/questions/list-request.ts';
import type { ListSettings } from '../../../common/datasets/list-settings.ts';
import { hasModel } from '../../../analyses/recommenders/questions/answers.ts';
import { withModel } from '../../runs/model/with-model.ts';
import { datasetIn } from '../../project/contents.ts';
import type { RunTable, RunTables } from '../run-tables.ts';

/** With the length and the restriction that the window shows, which the title spells out. */
function recommendations(lists: ListSettings | undefined): RunTable {
  const request = listRequestOf(lists);
  const restricted = describeRestriction(request);
  return {
    name: 'recommendations',
    title: `Recommendations: each user’s top ${request.top}${restricted && ` (${restricted})`}`,
    mostRows: (_, dataset) => request.top * countOf(dataset, 'users'),
    export: ({ run, project, workspace, monitor, onBackend, choice = { backend: 'auto' } }, write) =>
      withModel(
        { project, runId: run.id, choice },
        { workspace, monitor: silentMonitor(monitor.cancel), onBackend },
        async (model) =>
          write({
            ...(await topListsTable(model, request)),
            rowCount: request.top * model.stored.users.counts.length,
          }),
      ).finally(() => workspace.close()),
  };
}

export const recommenderTables: RunTables = (run, project) =>
  hasModel(run) ? [recommendations(datasetIn(project, run.datasetId).lists)] : [];
