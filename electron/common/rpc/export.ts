import { z } from 'zod';
import { recordIdSchema } from '../project/record-id.ts';
import { call, job, type Calls } from './call.ts';

/** Each is also its file's ending. */
export const exportFormatSchema = z.enum(['xlsx', 'csv', 'parquet', 'npy', 'graphml', 'png', 'svg', 'html']);
export type ExportFormat = z.infer<typeof exportFormatSchema>;

export const formatTitles: Record<ExportFormat, string> = {
  xlsx: 'Excel',
  csv: 'CSV',
  parquet: 'Parquet',
  npy: 'NumPy',
  graphml: 'GraphML',
  png: 'PNG',
  svg: 'SVG',
  html: 'HTML',
};

/** One thing that a dataset, a run or the whole project can be exported as. */
export interface ExportOffer {
  /** What `weft export --what` calls it. */
  name: string;
  title: string;
  /** The first is the one to offer first. */
  formats: ExportFormat[];
}

/** A dataset or a run; without one, the whole project. */
const subjectId = recordIdSchema.optional();

export const exportCalls = {
  /** Asks where to save the picture. Returns its path, or null if the user backs out. */
  saveChart: call(
    z.object({ name: z.string(), format: z.enum(['png', 'svg']), bytes: z.instanceof(Uint8Array) }),
  ).returns<string | null>(),
  offers: call(z.object({ subjectId })).returns<ExportOffer[]>(),
  /** Asks where to write. Returns the files written: none if the user backs out. */
  write: job('Exporting', z.object({ subjectId, name: z.string(), format: exportFormatSchema })).returns<{
    files: string[];
    notices: string[];
  }>(),
} satisfies Calls;

export type ExportEvents = Record<never, never>;
