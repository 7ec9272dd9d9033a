import type { DatasetRecord } from '../../common/dataset.ts';
import { InputError } from '../../common/errors.ts';
import type { Monitor } from '../../common/progress.ts';
import { writeNewDataset } from '../project/storage/new-dataset.ts';
import { copySubset, describeSubset } from './copy-subset.ts';
import { withDataset, type DatasetRequest } from './with-dataset.ts';

/** Writes a graph again with its direction corrected. It is a new dataset, so the runs on the old one keep their meaning. */
export function withDirection(
  request: DatasetRequest & { directed: boolean; name?: string },
  { cancel }: Monitor,
): Promise<DatasetRecord> {
  const { project, directed } = request;
  return writeNewDataset(project.folder, (folder, id) =>
    withDataset(request, (dataset): DatasetRecord => {
      const { kind, origin, report } = dataset.record;
      if (kind !== 'graph')
        throw new InputError(`${dataset.record.name} holds ratings, which have no direction.`);
      copySubset(dataset, undefined, folder, cancel, 'all');
      const stem = dataset.record.name.replace(/ \((un)?directed\)$/, '');
      const name = request.name ?? `${stem} (${directed ? 'directed' : 'undirected'})`;

      // Which rows are repeats depends on the direction.
      const findings = report?.findings.filter(
        ({ reason }) => !['repeated-edge', 'repeated-arc'].includes(reason),
      );
      return {
        ...describeSubset(dataset, folder, { id, name }, cancel),
        directed,
        directionFrom: 'user',
        origin,
        report: report && { ...report, findings: findings! },
      };
    }),
  );
}
