// How a dataset that a worker has written joins the project.
import { z } from 'zod';
import type { DatasetRecord } from '../../common/dataset.ts';
import type { Monitor } from '../../common/progress.ts';
import { findTwin } from '../project/find-twin.ts';
import type { Project } from '../project/project.ts';
import type { CallContext, InProject, Work } from './call.ts';

export const newDatasetShape = {
  name: z.string().min(1).optional(),
  /** Takes a dataset that holds exactly the same, if the project has one: many commands on a file then share it. */
  reuse: z.boolean().optional(),
};
type Wanted = { name?: string; reuse?: boolean };

/** In a worker. A name that was asked for must be the twin's too. */
export async function twinOr(
  record: DatasetRecord,
  { project, name, reuse }: InProject<Wanted>,
  { cancel }: Monitor,
): Promise<DatasetRecord> {
  const datasets = project.datasets.filter(
    (other) => reuse && (name === undefined || other.name === record.name),
  );
  const twin = await findTwin({ ...project, datasets }, record, cancel);
  return datasets.find(({ id }) => id === twin) ?? record;
}

export function keep(project: Project, record: DatasetRecord): DatasetRecord {
  return project.contents.datasets.find(({ id }) => id === record.id) ?? project.addDataset(record);
}

/** The work of a call that makes one dataset. */
export function making<Request extends Wanted>(
  make: Work<Request, DatasetRecord>,
): Work<Request, DatasetRecord> {
  return async (request, context) => twinOr(await make(request, context), request, context.monitor);
}

/** The answer of such a call. */
export async function addMade<Request>(
  input: Omit<Request, 'project'>,
  { engine: { project }, work }: CallContext<Request, DatasetRecord>,
): Promise<DatasetRecord> {
  return keep(project, await work(input));
}
