import { z } from 'zod';
import type { Comparison, Standing } from '../../../analyses/recommenders/compare/answers.ts';
import { Comparer } from '../../../analyses/recommenders/compare/compare-runs.ts';
import { comparisonRequestSchema } from '../../../analyses/recommenders/compare/request.ts';
import { taskOf } from '../../../analyses/recommenders/recommenders.ts';
import { recordIdSchema } from '../../../common/project/record-id.ts';
import { runIn } from '../../project/contents.ts';
import type { ProjectSnapshot } from '../../project/working/layout.ts';
import type { TaskContext } from '../../runs/workspace.ts';
import { call, ofRun } from '../call.ts';

function withComparer<T>(
  project: ProjectSnapshot,
  runId: string,
  { workspace, monitor }: TaskContext,
  use: (comparer: Comparer) => T,
): Promise<T> {
  const request = {
    project,
    runId,
    datasetId: runIn(project, runId).datasetId,
    choice: { backend: 'cpu' },
  } as const;
  return workspace.withSession(request, monitor, async (session) => use(new Comparer(session, project.runs)));
}

export const compareCalls = {
  /** The first run less the second, paired by user. It refuses runs that were not tested on the same rows. */
  runs: call(comparisonRequestSchema.extend({ runIds: z.tuple([recordIdSchema, recordIdSchema]) })).work(
    'queries',
    ({ project, runIds: [first, second], ...request }, context): Promise<Comparison> =>
      withComparer(project, first, context, (comparer) =>
        comparer.compare([runIn(project, first), runIn(project, second)], request),
      ),
  ),

  /** Each of some runs less this one. By default they are the project's other finished runs with its task, outside sweeps. */
  against: call(
    ofRun.extend({ ...comparisonRequestSchema.shape, otherIds: z.array(recordIdSchema).optional() }),
  ).work('queries', ({ project, runId, otherIds, ...request }, context): Promise<Standing[]> => {
    const reference = runIn(project, runId);
    const others =
      otherIds?.map((id) => runIn(project, id)) ??
      project.runs.filter(
        (run) =>
          run !== reference && run.status === 'done' && !run.sweep && taskOf(run) === taskOf(reference),
      );
    return withComparer(project, runId, context, (comparer) =>
      others.map((run) => comparer.standing(run, reference, request)),
    );
  }),
};
