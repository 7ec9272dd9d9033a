import type { BackendChoice } from '../../common/backend/device.ts';
import { parseParameters } from '../../common/descriptors/descriptor.ts';
import { descriptorNamed } from '../../common/descriptors/index.ts';
import { InputError } from '../../common/errors.ts';
import type { ProjectContents } from '../../common/manifest.ts';
import { newRecordId } from '../../common/record-id.ts';
import type { RunRecord, SweepMark } from '../../common/run.ts';

export interface RunRequest {
  datasetId: string;
  analysis: string;
  parameters: Record<string, unknown>;
  choice: BackendChoice;
  sweep?: SweepMark;
}

const kindNames = { ratings: 'a ratings table', graph: 'a graph' };

/** The record of a queued run. Throws, and so adds nothing to the project, when the request makes no sense. */
export function newRun(
  project: ProjectContents,
  { datasetId, analysis, parameters, choice, sweep }: RunRequest,
): RunRecord {
  const descriptor = descriptorNamed(analysis);
  const dataset = project.datasets.find(({ id }) => id === datasetId);
  if (!dataset) throw new InputError('That dataset is no longer in the project.');
  if (dataset.kind !== descriptor.datasetKind) {
    throw new InputError(
      `${descriptor.title} needs ${kindNames[descriptor.datasetKind]}, and ${dataset.name} is ${kindNames[dataset.kind]}.`,
    );
  }
  const taken = new Set(project.runs.map(({ name }) => name));
  let number = project.runs.filter((run) => run.analysis === analysis).length + 1;
  while (taken.has(`${descriptor.title} ${number}`)) number++;
  return {
    id: newRecordId(),
    datasetId,
    analysis,
    name: `${descriptor.title} ${number}`,
    note: '',
    createdAt: new Date().toISOString(),
    parameters: parseParameters(descriptor, parameters),
    requested: choice,
    ...(sweep && { sweep }),
    status: 'queued',
    history: [],
    result: null,
  };
}
