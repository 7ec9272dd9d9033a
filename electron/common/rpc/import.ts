import { z } from 'zod';
import { importOptionsSchema, sideTableSchema } from '../import/options.ts';
import type { FileGroup, ImportOutcome, PreviewOutcome, SidePreview } from '../import/preview.ts';
import { call, chosenPath, job, type Calls } from './call.ts';

const side = sideTableSchema.extend({ file: chosenPath });
const request = z.object({
  file: chosenPath,
  options: importOptionsSchema.extend({ nodes: side.optional(), sideTables: z.array(side).optional() }),
});

export const importCalls = {
  /** Empty if the user backs out. */
  choose: call(z.enum(['data', 'side-table'])).returns<string[]>(),
  arrange: job('Reading the start of the files', z.array(chosenPath)).returns<FileGroup[]>(),
  preview: job('Reading the start of a file', request).returns<PreviewOutcome>(),
  previewSide: call(z.object({ side, kind: importOptionsSchema.shape.kind.unwrap() })).returns<SidePreview>(),
  /** Adds the dataset to the project. */
  file: job('Importing', request).returns<ImportOutcome>(),
} satisfies Calls;

export type ImportEvents = Record<never, never>;
