import { readingOf, type DatasetRecord } from '../../common/dataset.ts';
import { InputError } from '../../common/errors.ts';
import type { Monitor } from '../../common/progress.ts';
import { withHost } from '../devices/native/host.ts';
import { writeNewDataset } from '../project/storage/new-dataset.ts';
import { describeDataset } from '../project/storage/write-dataset.ts';
import { copySubset } from './copy-subset.ts';
import { withDataset, type DatasetRequest } from './with-dataset.ts';

const everyRow = { read: (_?: number, count = 0): Uint8Array => new Uint8Array(count).fill(1) };

/** Writes a graph again with its direction corrected. It is a new dataset, so the runs on the old one keep their meaning. */
export function withDirection(
  request: DatasetRequest & { directed: boolean; name?: string },
  { cancel }: Monitor,
): Promise<DatasetRecord> {
  const { project, directed } = request;
  return writeNewDataset(project.folder, (folder, id) =>
    withDataset(request, (dataset): DatasetRecord => {
      const { kind, attributes, origin, report } = dataset.record;
      if (kind !== 'graph')
        throw new InputError(`${dataset.record.name} holds ratings, which have no direction.`);
      copySubset(dataset, everyRow, folder, cancel, 'all');
      const stem = dataset.record.name.replace(/ \((un)?directed\)$/, '');
      const name = request.name ?? `${stem} (${directed ? 'directed' : 'undirected'})`;
      const record = withHost(cancel, (host) =>
        describeDataset(host, folder, { id, name, kind, attributes }),
      );
      // Which rows are repeats depends on the direction.
      const findings = report?.findings.filter(
        ({ reason }) => !['repeated-edge', 'repeated-arc'].includes(reason),
      );
      return {
        ...record,
        ...readingOf(dataset.record),
        directed,
        directionFrom: 'user',
        origin,
        report: report && { ...report, findings: findings! },
      };
    }),
  );
}
