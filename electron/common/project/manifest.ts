import { z } from 'zod';
import { datasetRecordSchema } from '../dataset.ts';
import { runRecordSchema } from '../run.ts';
import { recordIdSchema } from './record-id.ts';

export const PROJECT_EXTENSION = '.weft';
export const PROJECT_FORMAT = 'weft-project';
/** Raised only by a change that an older reader would misread. Optional fields can be added without it. */
export const FORMAT_VERSION = 2;

/** All that a project holds besides its arrays. */
export const projectContentsSchema = z.object({
  datasets: z.array(datasetRecordSchema),
  runs: z.array(runRecordSchema),
});
export type ProjectContents = z.infer<typeof projectContentsSchema>;

/** Format 1 has the second checksum, and later ones the first. */
interface EntryFacts {
  bytes: number;
  crc32?: number;
  sha256?: string;
}

/** Their values are held to the zip's own directory, so only their presence matters here. */
function areEntries(entries: unknown): boolean {
  const isEntry = (facts: EntryFacts | null): boolean =>
    typeof facts?.bytes === 'number' && (typeof facts.crc32 === 'number' || typeof facts.sha256 === 'string');
  return typeof entries === 'object' && entries !== null && Object.values(entries).every(isEntry);
}

/** The part of a manifest that no version will change. */
export const manifestHeadSchema = z.object({ format: z.literal(PROJECT_FORMAT), version: z.int().min(1) });

export const manifestSchema = z.object({
  ...manifestHeadSchema.shape,
  /** The same through every save of one file. Save As makes a new one. */
  id: recordIdSchema,
  savedAt: z.string(),
  ...projectContentsSchema.shape,
  /** Every other entry of the archive, by name. */
  entries: z.custom<Record<string, EntryFacts>>(areEntries, 'an entry lacks its size or its checksum'),
});
export type Manifest = z.infer<typeof manifestSchema>;
