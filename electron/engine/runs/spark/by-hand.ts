// The engine's side of a job that the user submits by hand.
import type { Monitor } from '../../../common/progress.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { Engine } from '../../api/engine.ts';
import { newRun, type RunRequest } from '../new-run.ts';
import type { SparkRun } from './run-on-spark.ts';

export type JobRequest = Pick<RunRequest, 'datasetId' | 'analysis' | 'parameters'>;

function sparkRun({ project }: Engine, request: JobRequest): SparkRun {
  return {
    project: project.snapshot(),
    run: newRun(project.contents, { ...request, choice: { backend: 'spark' } }),
  };
}

export function exportByHand(
  engine: Engine,
  request: JobRequest,
  folder: string,
  monitor: Monitor,
): Promise<void> {
  return engine.perform('files', 'spark.exportJob', { ...sparkRun(engine, request), folder }, monitor);
}

/** Adds a finished run to the project, or nothing. */
export async function importByHand(
  engine: Engine,
  request: JobRequest,
  file: string,
  monitor: Monitor,
): Promise<RunRecord> {
  const { project } = engine;
  const planned = sparkRun(engine, request);
  const outcome = await engine.perform('files', 'spark.importResult', { ...planned, file }, monitor);
  // Named now: other runs may have been added meanwhile, or the dataset removed.
  const { name } = newRun(project.contents, { ...request, choice: planned.run.requested });
  const run: RunRecord = { ...planned.run, ...outcome, name, status: 'done' };
  project.addRun(run);
  return run;
}
