import { z } from 'zod';
import { backendChoiceSchema } from '../backend/device.ts';
import { fieldsOf } from '../parameters/fields.ts';
import { specNamed } from '../../analyses/specs.ts';
import type { Progress } from '../progress.ts';
import { recordIdSchema } from '../project/record-id.ts';
import { sweepMarkSchema } from '../run.ts';
import { call, chosenPath, type Calls } from './call.ts';

const MOST_RUNS_AT_ONCE = 10_000;

const optionalPath = chosenPath.optional();
const requestSchema = z
  .object({
    datasetId: recordIdSchema,
    analysis: z.string(),
    parameters: z.record(z.string(), z.unknown()),
    choice: backendChoiceSchema,
    sweep: sweepMarkSchema.optional(),
  })
  .refine(({ analysis, parameters }) =>
    // Parsing a file parameter as a `chosenPath` is what shows it to the gate.
    fieldsOf(specNamed(analysis)).every(
      ({ name, refersTo }) => refersTo !== 'file' || optionalPath.safeParse(parameters[name]).success,
    ),
  );

/** What is known of the running run, and is not worth saving. */
export interface LiveRun {
  runId: string;
  /** Milliseconds since 1970. */
  startedAt: number;
  progress?: Progress;
  secondsLeft?: number;
}

export const runsCalls = {
  live: call(z.void()).returns<LiveRun | null>(),
  /** Asks for the file that a parameter refers to; null if the user backs out. */
  chooseFile: call(z.object({ title: z.string() })).returns<string | null>(),
  /** Queues all the runs or none, and returns their ids. */
  start: call(z.array(requestSchema).min(1).max(MOST_RUNS_AT_ONCE)).returns<string[]>(),
  cancel: call(z.object({ ids: z.array(recordIdSchema) })).returns(),
  resume: call(z.object({ id: recordIdSchema, choice: backendChoiceSchema.optional() })).returns(),
} satisfies Calls;

export interface RunsEvents {
  live: LiveRun | null;
}
