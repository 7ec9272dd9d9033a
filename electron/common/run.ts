import { z } from 'zod';
import { backendChoiceSchema, backendUseSchema } from './backend/device.ts';
import { failureSchema } from './errors.ts';
import { recordIdSchema } from './project/record-id.ts';
import type { Progress } from './progress.ts';

/** `interrupted` is a run that was queued or running when its process ended. */
const runStatusSchema = z.enum(['queued', 'running', 'done', 'cancelled', 'failed', 'interrupted']);
export type RunStatus = z.infer<typeof runStatusSchema>;

/** One point of a live chart, such as an iteration and its errors. */
export type HistoryPoint = Record<string, number | string | null>;

// By hand, since a project may hold tens of thousands, and a union of schemas is slow to try.
function isHistoryPoint(point: unknown): boolean {
  const isFigure = (value: unknown): boolean =>
    value === null || typeof value === 'string' || Number.isFinite(value);
  return (
    typeof point === 'object' &&
    point !== null &&
    !Array.isArray(point) &&
    Object.values(point).every(isFigure)
  );
}

/** What the runs of one sweep share. */
export const sweepMarkSchema = z.object({ id: recordIdSchema, name: z.string() });
export type SweepMark = z.infer<typeof sweepMarkSchema>;

export const runRecordSchema = z.object({
  id: recordIdSchema,
  datasetId: recordIdSchema,
  /** The name of its descriptor. */
  analysis: z.string(),
  name: z.string(),
  note: z.string(),
  createdAt: z.string(),
  /** With every default filled in, so that a later change of defaults alters nothing. */
  parameters: z.record(z.string(), z.unknown()),
  requested: backendChoiceSchema,
  sweep: sweepMarkSchema.optional(),
  /** The run of a sweep's winner that this one repeats, with its validation rows put back. */
  retrains: recordIdSchema.optional(),
  status: runStatusSchema,
  backend: backendUseSchema.optional(),
  history: z.array(z.custom<HistoryPoint>(isHistoryPoint, 'not a point of a chart')),
  /** What the analysis's command prints; null until the run is done. */
  result: z.record(z.string(), z.unknown()).nullable(),
  failure: failureSchema.optional(),
  /** `load` is preparation and transfer. */
  seconds: z.object({ load: z.number(), compute: z.number() }).optional(),
});
export type RunRecord = z.infer<typeof runRecordSchema>;

export function isActive({ status }: RunRecord): boolean {
  return status === 'queued' || status === 'running';
}

export function canResume(run: RunRecord): boolean {
  return run.status !== 'done' && !isActive(run);
}

/** What is known of the running run, and is not worth saving. */
export interface LiveRun {
  runId: string;
  /** Milliseconds since 1970. */
  startedAt: number;
  progress?: Progress;
  secondsLeft?: number;
}
