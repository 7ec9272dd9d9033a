import type { HeadStart } from '../../../analyses/analysis.ts';
import type { SplitChoice } from '../../../analyses/recommenders/split/views.ts';
import { TrainedModel } from '../../../analyses/recommenders/questions/trained-model.ts';
import { hasModel } from '../../../analyses/recommenders/recommenders.ts';
import type { ModelSpec } from '../../../analyses/spec.ts';
import { specOf } from '../../../analyses/specs.ts';
import type { BackendChoice } from '../../../common/backend/device.ts';
import { InputError } from '../../../common/errors.ts';
import { runIn } from '../../project/contents.ts';
import type { ProjectSnapshot } from '../../project/working/layout.ts';
import type { TaskContext } from '../workspace.ts';

export interface ModelRequest {
  project: ProjectSnapshot;
  runId: string;
  /** The CPU by default: it answers one question sooner than a GPU starts, and leaves the card to the runs. */
  choice?: BackendChoice;
  needsAllRatings?: boolean;
}

export type ModelContext = Pick<TaskContext, 'workspace' | 'monitor'>;

export async function withModel<T>(
  { project, runId, choice = { backend: 'cpu' }, needsAllRatings }: ModelRequest,
  { workspace, monitor }: ModelContext,
  body: (model: TrainedModel) => Promise<T>,
): Promise<T> {
  const run = runIn(project, runId);
  if (!hasModel(run)) throw new InputError(`${run.name} has no finished model to ask.`);
  const spec = specOf(run) as ModelSpec;
  const headStart: HeadStart = (views, dataset) =>
    needsAllRatings && views.ratings(dataset, (run.parameters as SplitChoice).merge);
  const request = { project, datasetId: run.datasetId, runId, choice, headStart };
  return workspace.withSession(request, monitor, (session) => body(new TrainedModel(session, runId, spec)));
}
