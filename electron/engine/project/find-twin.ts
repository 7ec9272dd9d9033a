import { createHash } from 'node:crypto';
import { createReadStream, readdirSync } from 'node:fs';
import path from 'node:path';
import type { CancelFlag } from '../../common/cancel-flag.ts';
import type { DatasetRecord } from '../../common/dataset.ts';
import { sameRecord } from './contents.ts';
import { datasetFolder, type ProjectSnapshot } from './working/layout.ts';

async function hashOfFolder(folder: string, cancel: CancelFlag): Promise<string> {
  const hash = createHash('sha256');
  for (const name of readdirSync(folder).sort()) {
    hash.update(name);
    for await (const block of createReadStream(path.join(folder, name), { highWaterMark: 1 << 20 })) {
      cancel.throwIfCancelled();
      hash.update(block);
    }
  }
  return hash.digest('hex');
}

/** The id of the project's dataset that came from the same source as `record`, and holds exactly the same. */
export async function findTwin(
  project: ProjectSnapshot,
  record: DatasetRecord,
  cancel: CancelFlag,
): Promise<string | undefined> {
  const hashOf = (id: string): Promise<string> => hashOfFolder(datasetFolder(project.folder, id), cancel);
  const { id, name, createdAt, report, lists, directionFrom } = record;
  // Format 1 did not count arcs.
  const counted = record.kind === 'graph' && { arcs: record.arcs };
  for (const other of project.datasets) {
    if (!sameRecord(record, { ...other, id, name, createdAt, report, lists, directionFrom, ...counted }))
      continue;
    if ((await hashOf(other.id)) === (await hashOf(id))) return other.id;
  }
  return undefined;
}
