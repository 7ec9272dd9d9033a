import { z } from 'zod';
import { axisSchema } from '../../../analyses/experiments/axis.ts';
import { specNamed } from '../../../analyses/specs.ts';
import { newSweepMark, planSweep } from '../../../analyses/experiments/sweep.ts';
import { backendChoiceSchema } from '../../../common/backend/device.ts';
import { withDefaultsFor } from '../../../common/parameters/descriptor.ts';
import { datasetIn } from '../../project/contents.ts';
import { call, ofDataset } from '../call.ts';
import { summariseSweep } from '../../../analyses/experiments/summary.ts';
import { InputError } from '../../../common/errors.ts';
import { recordIdSchema } from '../../../common/project/record-id.ts';
import { showFiles } from './runs.ts';

const requestSchema = ofDataset
  .extend({
    analysis: z.string(),
    fixed: z.record(z.string(), z.unknown()),
    axes: z.array(axisSchema),
    /** Without a seed of its own, it has that of the runs. */
    random: z.object({ trials: z.number(), seed: z.number().optional() }).optional(),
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
  start: call(requestSchema).answer(
    async ({ datasetId, analysis, choice, random, ...request }, { engine }) => {
      const [descriptor, { contents }] = [specNamed(analysis), engine.project];
      if (descriptor.forRun)
        throw new InputError(`${descriptor.label} chooses its own settings, so it cannot be swept.`);
      const fixed = withDefaultsFor(descriptor, datasetIn(contents, datasetId), request.fixed);
      const { runs, notices } = planSweep(descriptor, {
        ...request,
        fixed,
        random: random && { ...random, seed: random.seed ?? Number(fixed.seed ?? 1) },
      });
      const sweep = newSweepMark(contents.runs);
      const queued = await engine.runs.startGradually(
        runs.map((parameters) => ({ datasetId, analysis, choice, sweep, parameters })),
      );
      return { sweep, ids: queued.map(({ id }) => id), notices };
    },
  ),

  summary: call(z.object({ id: recordIdSchema })).work('queries', ({ project, id }) => {
    const runs = project.runs.filter(({ sweep }) => sweep?.id === id);
    if (runs.length === 0) throw new InputError('That sweep is no longer in the project.');
    return summariseSweep(project, runs);
  }),
};
