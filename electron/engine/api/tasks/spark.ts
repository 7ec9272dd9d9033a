import { JobResult } from '../../runs/spark/result.ts';
import { exportJob, importResult, runOnSpark } from '../../runs/spark/run-on-spark.ts';
import type { Tasks } from './task.ts';

export const sparkTasks = {
  execute: runOnSpark,
  exportJob,
  importResult,
  /** What a result says that it is the answer to. */
  async requestOf(file: string, { monitor }) {
    const { analysis, parameters } = (await JobResult.open(file, monitor)).description;
    return { analysis, parameters };
  },
} satisfies Tasks;
