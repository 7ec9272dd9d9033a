// What computes a whole run, in a worker. Each is loaded only when a run asks for it.
import { executorOf, type ExecutorName } from '../../analyses/executors.ts';
import type { RunRecord } from '../../common/run.ts';
import type { SparkSettings } from '../../common/spark/settings.ts';
import type { ProjectSnapshot } from '../project/working/layout.ts';
import type { RunOutcome } from './execute-run.ts';
import type { TaskContext } from './workspace.ts';

export interface RunOrder {
  project: ProjectSnapshot;
  run: RunRecord;
}

/** The changes to the record of a run that has finished. */
export type Executed = Partial<RunRecord> & RunOutcome;

type Execute = (order: RunOrder & { spark: SparkSettings }, context: TaskContext) => Promise<Executed>;

const executors: Record<ExecutorName, Execute> = {
  local: async (order, context) => (await import('./execute-run.ts')).executeRun(order, context),
  async spark({ spark: settings, ...order }, context) {
    const { runOnSpark } = await import('./spark/run-on-spark.ts');
    return runOnSpark({ ...order, settings }, context);
  },
};

export const execute: Execute = (order, context) =>
  executors[executorOf(order.run.requested).name](order, context);
