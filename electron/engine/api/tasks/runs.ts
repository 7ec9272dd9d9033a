import type { BackendUse } from '../../../common/backend/device.ts';
import type { HistoryPoint, RunRecord } from '../../../common/run.ts';
import type { ProjectSnapshot } from '../../project/working/layout.ts';
import { executeRun } from '../../runs/execute-run.ts';
import { checkMemory } from '../../runs/run-memory.ts';
import type { Tasks } from './task.ts';

export type RunEvent = { backend: BackendUse } | { point: HistoryPoint } | { loadSeconds: number };

export const runsTasks = {
  execute: ({ project, run }: { project: ProjectSnapshot; run: RunRecord }, { monitor, workspace, emit }) =>
    executeRun(workspace, project, run, {
      ...monitor,
      started: (backend) => emit({ backend } satisfies RunEvent),
      loaded: (loadSeconds) => emit({ loadSeconds } satisfies RunEvent),
      record: (point) => emit({ point } satisfies RunEvent),
    }),
  estimate: ({ project, run }: { project: ProjectSnapshot; run: RunRecord }, { monitor, workspace }) =>
    workspace.withSession(
      { project, datasetId: run.datasetId, choice: run.requested },
      monitor,
      async (session, { use }): Promise<BackendUse> => ({
        ...use,
        estimate: await checkMemory(session, run),
      }),
    ),
} satisfies Tasks;
