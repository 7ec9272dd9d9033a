// Spark's own calls: its settings, data that stays on its cluster, and jobs that the user submits by hand.
import { z } from 'zod';
import type { RunRecord } from '../../../common/run.ts';
import { newLocationSchema } from '../../../common/spark/location.ts';
import { sparkSettingsSchema } from '../../../common/spark/settings.ts';
import { newRun } from '../../runs/new-run.ts';
import { call, chosenPath, hostCall, ofDataset, writtenPath } from '../call.ts';
import { addMade, newDatasetShape, twinOr } from '../new-datasets.ts';
import { runShape } from './runs.ts';

const choice = { backend: 'spark' } as const;

export const sparkCalls = {
  settings: call(z.void()).answer((_, { engine }) => engine.spark),

  /** For each run that asks for Spark, as it starts. They name a program to run. */
  use: hostCall(sparkSettingsSchema).answer((settings, { engine }) => (engine.spark = settings)),

  addLocation: call(newLocationSchema.extend({ reuse: newDatasetShape.reuse })).both(
    'files',
    async (request, { monitor }) => {
      const { writeLocationDataset } = await import('../../runs/spark/location-dataset.ts');
      return twinOr(await writeLocationDataset(request.project.folder, request), request, monitor);
    },
    addMade,
  ),

  /** `folder` must be new or empty. */
  exportJob: call(z.object({ ...runShape, folder: writtenPath })).work(
    'files',
    async ({ project, folder, ...request }, context) => {
      const { exportJob } = await import('../../runs/spark/run-on-spark.ts');
      return exportJob({ project, folder, run: newRun(project, { ...request, choice }) }, context);
    },
  ),

  /** Adds a finished run to the project, or nothing. Without an analysis, the result says what it is the answer to. */
  importResult: hostCall(
    z
      .object(runShape)
      .partial()
      .extend({ ...ofDataset.shape, file: chosenPath }),
  ).both(
    'files',
    async ({ project, file, datasetId, analysis, parameters = {} }, context) => {
      const { JobResult } = await import('../../runs/spark/result.ts');
      const { importResult } = await import('../../runs/spark/run-on-spark.ts');
      const asked =
        analysis === undefined
          ? (await JobResult.open(file, context.monitor)).description
          : { analysis, parameters };
      const run = newRun(project, { ...asked, datasetId, choice });
      return { run, outcome: await importResult({ project, run, file }, context) };
    },
    async (input, { engine: { project }, work }) => {
      const { run, outcome } = await work(input);
      // Named now: other runs may have been added meanwhile, or the dataset removed.
      const { name } = newRun(project.contents, { ...run, choice });
      const done: RunRecord = { ...run, ...outcome, name, status: 'done' };
      project.addRun(done);
      return done;
    },
  ),
};
