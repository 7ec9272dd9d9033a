import { z } from 'zod';
import { specNamed } from '../../../analyses/specs.ts';
import { newSweepMark, planSweep } from '../../../analyses/experiments/sweep.ts';
import { backendChoiceSchema } from '../../../common/backend/device.ts';
import { withDefaultsFor } from '../../../common/parameters/descriptor.ts';
import { datasetIn } from '../../project/contents.ts';
import { call, ofDataset } from '../call.ts';
import { showFiles } from './runs.ts';

const parameter = z.string();
const axisSchema = z.union([
  z.object({ parameter, values: z.array(z.unknown()) }),
  z.object({
    parameter,
    from: z.number(),
    to: z.number(),
    scale: z.enum(['linear', 'log']),
    steps: z.number(),
  }),
]);

const requestSchema = ofDataset
  .extend({
    analysis: z.string(),
    fixed: z.record(parameter, z.unknown()),
    axes: z.array(axisSchema),
    random: z.object({ trials: z.number(), seed: z.number() }).optional(),
    repeat: z.union([z.literal('folds'), z.object({ seeds: z.number() })]).optional(),
    choice: backendChoiceSchema,
  })
  .refine(({ analysis, fixed, axes }) => {
    const varied = axes.flatMap((axis) =>
      'values' in axis ? axis.values.map((value) => ({ [axis.parameter]: value })) : [],
    );
    return [fixed, ...varied].every((values) => showFiles(analysis, values));
  }, 'names a file with something other than text');

export const sweepCalls = {
  /** Queues the runs. When they have ended, the queue trains the winner again with its validation rows. */
  start: call(requestSchema).answer(async ({ datasetId, analysis, choice, ...request }, { engine }) => {
    const [descriptor, { contents }] = [specNamed(analysis), engine.project];
    const fixed = withDefaultsFor(descriptor, datasetIn(contents, datasetId), request.fixed);
    const { runs, notices } = planSweep(descriptor, { ...request, fixed });
    const sweep = newSweepMark(contents.runs);
    const queued = await engine.runs.startGradually(
      runs.map((parameters) => ({ datasetId, analysis, choice, sweep, parameters })),
    );
    return { sweep, ids: queued.map(({ id }) => id), notices };
  }),
};
