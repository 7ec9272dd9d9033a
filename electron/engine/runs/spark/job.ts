import type { HostCsr } from '../../../common/arrays.ts';
import { endpointOptions } from '../../../common/import/preview.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { DatasetRecord } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import { urlProblem, type ClusterLocation } from '../../../common/spark/location.ts';
import { namePatterns, type Meaning } from '../../import/tables/column-names.ts';
import type { ArrayFolder } from '../../project/storage/array-folder.ts';
import type { JobResult } from './result.ts';

/** What a run is, once Spark's answer has been taken in. */
export interface Adopted {
  result: NonNullable<RunRecord['result']>;
  /** The parameters that Spark did not take as they were asked for. */
  changed?: RunRecord['parameters'];
  notes: string[];
}

/** A run in the terms of resources/spark/job.py. The same run on the same data always gives the same job. */
export interface SparkJob {
  /** Plain data. */
  task: { kind: 'als' | 'count' } & Record<string, unknown>;
  /** Sent with the job, unless it reads a location. */
  matrix?: HostCsr;
  /** Checks the answer, and fills the run's arrays. */
  adopt(result: JobResult, arrays: ArrayFolder): Promise<Adopted>;
}

/** Checked again here, since a project may come from anywhere. */
export function checkedLocation({ location }: Pick<DatasetRecord, 'location'>): ClusterLocation {
  const problem = urlProblem(location!.url);
  if (problem) throw new InputError(problem);
  return location!;
}

/** The part of a task that says what to read, and which names to guess its columns by. */
export function locationTask(dataset: DatasetRecord): Record<string, unknown> {
  const [from, to] = endpointOptions[dataset.kind];
  const meanings = Object.entries<Meaning>({
    from,
    to,
    ...(dataset.kind === 'ratings' && { value: 'value' }),
  });
  const roles = meanings.map(([key, meaning]) => ({
    key,
    title: `${meaning}s`,
    names: namePatterns(meaning),
  }));
  return { location: checkedLocation(dataset), roles };
}
