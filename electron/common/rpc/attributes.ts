import { z } from 'zod';
import type { AttributeRecord } from '../dataset.ts';
import { attributeEditsSchema, sideTableSchema, type ImportQuestion } from '../import/options.ts';
import type { ImportReport } from '../import/report.ts';
import { recordIdSchema } from '../project/record-id.ts';
import { call, chosenPath, job, type Calls } from './call.ts';

export interface AttributeSummary extends AttributeRecord {
  /** Its first distinct values. */
  examples: string[];
  isCategory: boolean;
}

/** `report` is what reading the added tables found. */
export type EditOutcome = { report: ImportReport } | { question: ImportQuestion };

const subject = z.object({ datasetId: recordIdSchema });
const edits = attributeEditsSchema.extend({
  sideTables: z.array(sideTableSchema.extend({ file: chosenPath })).optional(),
});

export const attributesCalls = {
  page: call(subject.extend({ start: z.int().nonnegative(), count: z.int().min(0).max(100) })).returns<{
    rows: AttributeSummary[];
    total: number;
  }>(),
  /** One step to undo. */
  edit: job('Adding names and attributes', subject.extend({ edits })).returns<EditOutcome>(),
} satisfies Calls;

export type AttributesEvents = Record<never, never>;
