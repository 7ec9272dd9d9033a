// What computes a whole run, in a worker. Each is loaded only when a run asks for it.
import { executorOf, type ExecutorName } from '../../analyses/executors.ts';
import type { BackendUse } from '../../common/backend/device.ts';
import type { HistoryPoint, RunRecord } from '../../common/run.ts';
import type { SparkSettings } from '../../common/spark/settings.ts';
import type { ProjectSnapshot } from '../project/working/layout.ts';
import type { RunOutcome } from './execute-run.ts';
import type { TaskContext } from './workspace.ts';

export interface RunOrder {
  project: ProjectSnapshot;
  run: RunRecord;
}

/** What an executor may give to `emit` while it works. */
export type RunEvent = { backend: BackendUse } | { point: HistoryPoint } | { loadSeconds: number };

/** The changes to the record of a run that has finished. */
export type Executed = Partial<RunRecord> & RunOutcome;

type Execute = (order: RunOrder & { spark: SparkSettings }, context: TaskContext) => Promise<Executed>;

const executors: Record<ExecutorName, Execute> = {
  async local({ project, run }, { monitor, workspace, emit }) {
    const { executeRun } = await import('./execute-run.ts');
    const tell: (event: RunEvent) => void = emit;
    return executeRun(workspace, project, run, {
      ...monitor,
      started: (backend) => tell({ backend }),
      loaded: (loadSeconds) => tell({ loadSeconds }),
      record: (point) => tell({ point }),
    });
  },
  async spark({ spark: settings, ...order }, context) {
    const { runOnSpark } = await import('./spark/run-on-spark.ts');
    return runOnSpark({ ...order, settings }, context);
  },
};

export const execute: Execute = (order, context) =>
  executors[executorOf(order.run.requested).name](order, context);
