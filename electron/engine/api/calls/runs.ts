import { z } from 'zod';
import { specNamed } from '../../../analyses/specs.ts';
import { backendChoiceSchema, type BackendUse } from '../../../common/backend/device.ts';
import { fieldsOf } from '../../../common/parameters/fields.ts';
import { recordIdSchema } from '../../../common/project/record-id.ts';
import { sweepMarkSchema } from '../../../common/run.ts';
import { runIn } from '../../project/contents.ts';
import { hasCheckpoint } from '../../project/working/checkpoints.ts';
import { checkpointFolder } from '../../project/working/layout.ts';
import { newRun } from '../../runs/new-run.ts';
import { checkMemory } from '../../runs/run-memory.ts';
import { call, chosenPath, hostCall, ofDataset } from '../call.ts';

const MOST_RUNS_AT_ONCE = 10_000;

const one = z.object({ id: recordIdSchema });

/** Parsing a file parameter as a `chosenPath` is what shows it to the gate. */
export function showFiles(analysis: string, parameters: Record<string, unknown>): boolean {
  return fieldsOf(specNamed(analysis)).every(
    ({ name, refersTo }) => refersTo !== 'file' || chosenPath.optional().safeParse(parameters[name]).success,
  );
}

export const runShape = {
  ...ofDataset.shape,
  analysis: z.string(),
  parameters: z.record(z.string(), z.unknown()),
};
export type RunInput = { datasetId: string; analysis: string; parameters: Record<string, unknown> };

const requestSchema = z
  .object({ ...runShape, choice: backendChoiceSchema, sweep: sweepMarkSchema.optional() })
  .refine(
    ({ analysis, parameters }) => showFiles(analysis, parameters),
    'names a file with something other than text',
  );

export const runsCalls = {
  live: call(z.void()).answer((_, { engine }) => engine.runs.live),
  /** The ids of the queued runs, in the order in which they will start. */
  waiting: call(z.void()).answer((_, { engine }) => [...engine.runs.waiting]),

  /** Queues all the runs or none, and returns their ids. */
  start: call(z.array(requestSchema).min(1).max(MOST_RUNS_AT_ONCE)).answer(async (requests, { engine }) =>
    (await engine.runs.startGradually(requests)).map(({ id }) => id),
  ),

  /** The run's record once it is neither queued nor running, whether or not it succeeded. */
  ended: call(one).answer(({ id }, { engine }) => engine.runs.ended(id)),

  /** Where a run would be computed, and the memory that it would take. */
  estimate: call(requestSchema).work('runs', ({ project, ...request }, { monitor, workspace }) => {
    const run = newRun(project, request);
    return workspace.withSession(
      { project, ...request },
      monitor,
      async (session, { use }): Promise<BackendUse> => ({
        ...use,
        estimate: await checkMemory(session, run),
      }),
    );
  }),

  cancel: call(z.object({ ids: z.array(recordIdSchema) })).answer(({ ids }, { engine }) =>
    engine.runs.cancel(ids),
  ),
  /** Stops every run, in a state from which it can be resumed. */
  interrupt: call(z.void()).answer((_, { engine }) => engine.runs.interruptAll()),
  hasCheckpoint: call(one).answer(({ id }, { engine }) =>
    hasCheckpoint(checkpointFolder(engine.project.folder, id)),
  ),

  /** The run reads whatever files its parameters name. `files` gives new paths for some, by parameter. */
  resume: hostCall(
    one.extend({
      choice: backendChoiceSchema.optional(),
      files: z.record(z.string(), chosenPath).default({}),
    }),
  ).answer(({ id, choice, files }, { engine: { project, runs } }) => {
    if (Object.keys(files).length > 0)
      project.updateRun(id, { parameters: { ...runIn(project.contents, id).parameters, ...files } });
    runs.resume(id, choice);
  }),
};
