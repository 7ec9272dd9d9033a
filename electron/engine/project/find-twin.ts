import type { CancelFlag } from '../../common/cancel-flag.ts';
import type { DatasetRecord } from '../../common/dataset.ts';
import { sameRecord } from './contents.ts';
import { checksumsOf } from './storage/checksums.ts';
import { datasetFolder, type ProjectSnapshot } from './working/layout.ts';
import { readSeal } from './working/seals.ts';

/** The id of the project's dataset that came from the same source as `record`, and holds exactly the same. */
export function findTwin(
  project: ProjectSnapshot,
  record: DatasetRecord,
  cancel: CancelFlag,
): string | undefined {
  const sumsOf = (id: string): object =>
    readSeal(project.folder, `datasets/${id}`) ?? checksumsOf(datasetFolder(project.folder, id));
  const { id, name, createdAt, report, lists, pictures, words, directionFrom } = record;
  // Format 1 did not count arcs.
  const counted = record.kind === 'graph' && { arcs: record.arcs };
  for (const other of project.datasets) {
    if (
      !sameRecord(record, {
        ...other,
        id,
        name,
        createdAt,
        report,
        lists,
        pictures,
        words,
        directionFrom,
        ...counted,
      })
    )
      continue;
    cancel.throwIfCancelled();
    if (sameRecord(sumsOf(other.id), sumsOf(id))) return other.id;
  }
  return undefined;
}
