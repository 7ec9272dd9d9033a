import { z } from 'zod';
import { recordIdSchema } from '../project/record-id.ts';
import { newLocationSchema } from '../spark/location.ts';
import { clusterSettingsSchema, type SparkSettings } from '../spark/settings.ts';
import { call, job, type Calls } from './call.ts';

/** No call takes a program's path: it comes from the system's dialog alone. Changes answer with the settings as they stand. */
export const sparkCalls = {
  settings: call(z.void()).returns<SparkSettings>(),
  chooseProgram: call(z.void()).returns<SparkSettings>(),
  forgetProgram: call(z.void()).returns<SparkSettings>(),
  /** Anything but the size of a job must be confirmed in the system's dialog. */
  configure: call(clusterSettingsSchema).returns<SparkSettings>(),
  /** Returns the new dataset's id. */
  addLocation: call(newLocationSchema).returns<string>(),
  /** Asks for a folder, and returns it; null if the user backs out. */
  exportJob: job(
    'Exporting the Spark job',
    z.object({
      datasetId: recordIdSchema,
      analysis: z.string(),
      parameters: z.record(z.string(), z.unknown()),
    }),
  ).returns<string | null>(),
  /** Asks for a job's result, and returns the id of its run; null if the user backs out. */
  importResult: job('Importing the Spark result', z.object({ datasetId: recordIdSchema })).returns<
    string | null
  >(),
} satisfies Calls;

export type SparkEvents = Record<never, never>;
