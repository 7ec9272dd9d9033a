import { z } from 'zod';
import { datasetRecordSchema } from './dataset.ts';
import { runRecordSchema } from './run.ts';

/** All that a project holds besides its arrays. */
export const projectContentsSchema = z.object({
  datasets: z.array(datasetRecordSchema),
  runs: z.array(runRecordSchema),
});
export type ProjectContents = z.infer<typeof projectContentsSchema>;
