import type { BackendChoice } from '../../common/backend/device.ts';
import type { DatasetRecord } from '../../common/dataset.ts';
import { parseParameters, type Descriptor } from '../../common/descriptors/descriptor.ts';
import { descriptorNamed } from '../../common/descriptors/index.ts';
import { InputError } from '../../common/errors.ts';
import type { ProjectContents } from '../../common/project/manifest.ts';
import { newRecordId } from '../../common/project/record-id.ts';
import type { RunRecord, SweepMark } from '../../common/run.ts';
import { onlySparkReads, sparkObstacles } from '../../common/spark/limits.ts';
import { datasetIn } from '../project/contents.ts';

export interface RunRequest {
  datasetId: string;
  analysis: string;
  parameters: Record<string, unknown>;
  choice: BackendChoice;
  sweep?: SweepMark;
}

const kindNames = { ratings: 'a ratings table', graph: 'a graph' };

/** Throws unless the backend can take this run. */
export function checkBackend(
  descriptor: Descriptor,
  parameters: RunRecord['parameters'],
  { name, location }: DatasetRecord,
  { backend }: BackendChoice,
): void {
  if (location && backend !== 'spark') throw new InputError(onlySparkReads(name));
  const obstacles = backend === 'spark' ? sparkObstacles(descriptor, parameters, !!location) : [];
  if (obstacles.length > 0) throw new InputError(obstacles.map(({ message }) => message).join(' '));
}

type RunNamer = (descriptor: Descriptor) => string;

/** Gives each analysis's next free name. A whole sweep shares one, so that the runs are gone through only once. */
export function runNamer({ runs }: ProjectContents): RunNamer {
  const taken = new Set(runs.map(({ name }) => name));
  const numbers = new Map<string, number>();
  return ({ name, title }) => {
    let number = (numbers.get(name) ?? runs.filter(({ analysis }) => analysis === name).length) + 1;
    while (taken.has(`${title} ${number}`)) number++;
    numbers.set(name, number);
    return `${title} ${number}`;
  };
}

/** The record of a queued run. Throws, and so adds nothing to the project, when the request makes no sense. */
export function newRun(
  project: ProjectContents,
  { datasetId, analysis, parameters, choice, sweep }: RunRequest,
  nextName: RunNamer = runNamer(project),
): RunRecord {
  const descriptor = descriptorNamed(analysis);
  const dataset = datasetIn(project, datasetId);
  if (dataset.kind !== descriptor.datasetKind) {
    throw new InputError(
      `${descriptor.title} needs ${kindNames[descriptor.datasetKind]}, and ${dataset.name} is ${kindNames[dataset.kind]}.`,
    );
  }
  const complete = parseParameters(descriptor, parameters);
  checkBackend(descriptor, complete, dataset, choice);
  return {
    id: newRecordId(),
    datasetId,
    analysis,
    name: nextName(descriptor),
    note: '',
    createdAt: new Date().toISOString(),
    parameters: complete,
    requested: choice,
    ...(sweep && { sweep }),
    status: 'queued',
    history: [],
    result: null,
  };
}
