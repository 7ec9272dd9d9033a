import { topListsTable } from '../../../analyses/questions/every-user.ts';
import { silentMonitor } from '../../../common/progress.ts';
import { hasModel, USUAL_LIST_LENGTH } from '../../../common/recommenders/model-questions.ts';
import { withModel } from '../../model/with-model.ts';
import type { RunTable, RunTables } from '../run-tables.ts';

const recommendations: RunTable = {
  name: 'recommendations',
  title: `Recommendations: each user’s top ${USUAL_LIST_LENGTH}`,
  export: ({ run, project, workspace, monitor, onBackend, choice = { backend: 'auto' } }, write) =>
    withModel(
      { project, runId: run.id, choice },
      { workspace, monitor: silentMonitor(monitor.cancel), onBackend },
      async (model) =>
        write({
          ...(await topListsTable(model, { top: USUAL_LIST_LENGTH })),
          rowCount: USUAL_LIST_LENGTH * model.stored.users.counts.length,
        }),
    ).finally(() => workspace.close()),
};

export const recommenderTables: RunTables = (run) => (hasModel(run) ? [recommendations] : []);
