import type { BackendChoice } from '../../common/backend/device.ts';
import { parseParameters, refuseObstacle, withDefaultsFor } from '../../common/parameters/descriptor.ts';
import { specNamed } from '../../analyses/specs.ts';
import { InputError } from '../../common/errors.ts';
import type { ProjectContents } from '../../common/project/manifest.ts';
import { newRecordId } from '../../common/project/record-id.ts';
import type { RunRecord, SweepMark } from '../../common/run.ts';
import { checkExecutor } from '../../analyses/executors.ts';
import { datasetIn } from '../project/contents.ts';

export interface RunRequest {
  datasetId: string;
  analysis: string;
  parameters: Record<string, unknown>;
  choice: BackendChoice;
  sweep?: SweepMark;
  retrains?: string;
  note?: string;
}

const kindNames = { ratings: 'a ratings table', graph: 'a graph' };

/** A run that is not yet named. */
export type RunDraft = Omit<RunRecord, 'name'>;

/** Throws, and so adds nothing to the project, when the request makes no sense. */
export function draftRun(
  project: ProjectContents,
  { datasetId, analysis, parameters, choice, sweep, retrains, note = '' }: RunRequest,
): RunDraft {
  const descriptor = specNamed(analysis);
  const dataset = datasetIn(project, datasetId);
  if (dataset.kind !== descriptor.datasetKind) {
    throw new InputError(
      `${descriptor.label} needs ${kindNames[descriptor.datasetKind]}, and ${dataset.name} is ${kindNames[dataset.kind]}.`,
    );
  }
  const complete = parseParameters(descriptor, withDefaultsFor(descriptor, dataset, parameters));
  checkExecutor(descriptor, complete, dataset, choice);
  // In a sweep, such a run fails in its turn and does not stop the others.
  if (!sweep) refuseObstacle(descriptor, dataset, complete);
  return {
    id: newRecordId(),
    datasetId,
    analysis,
    note,
    createdAt: new Date().toISOString(),
    parameters: complete,
    requested: choice,
    ...(sweep && { sweep }),
    ...(retrains && { retrains }),
    status: 'queued',
    history: [],
    result: null,
  };
}

/** Gives each its analysis's next free name, and goes through the project's runs only once for a whole sweep. */
export function nameRuns({ runs }: ProjectContents, drafts: RunDraft[]): RunRecord[] {
  const taken = new Set(runs.map(({ name }) => name));
  const numbers = new Map<string, number>();
  return drafts.map((draft) => {
    const { name, label } = specNamed(draft.analysis);
    let number = (numbers.get(name) ?? runs.filter(({ analysis }) => analysis === name).length) + 1;
    while (taken.has(`${label} ${number}`)) number++;
    numbers.set(name, number);
    return { ...draft, name: `${label} ${number}` };
  });
}

/** The record of a queued run. */
export function newRun(project: ProjectContents, request: RunRequest): RunRecord {
  return nameRuns(project, [draftRun(project, request)])[0]!;
}
