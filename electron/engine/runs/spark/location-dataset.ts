import type { DatasetKind, DatasetRecord } from '../../../common/dataset.ts';
import { nameOfLocation, type NewLocation } from '../../../common/spark/location.ts';
import type { ArrayFolder } from '../../project/storage/array-folder.ts';
import { writeNewDataset } from '../../project/storage/new-dataset.ts';
import { endpointColumns } from '../../project/storage/stored-dataset.ts';
import { checkedLocation } from './job.ts';

export function writeNoRows(folder: ArrayFolder, kind: DatasetKind): void {
  for (const column of endpointColumns[kind]) folder.appender(column, 'int32').close();
}

/** A dataset that holds an address and no rows. Nothing is read until a job runs. */
export function writeLocationDataset(
  workingFolder: string,
  { kind, name, location, directed }: NewLocation,
): Promise<DatasetRecord> {
  return writeNewDataset(workingFolder, (folder, id) => {
    const shared = {
      id,
      name: name ?? nameOfLocation(location.url),
      createdAt: new Date().toISOString(),
      rows: 0,
      hasValue: false,
      hasTime: false,
      attributes: [],
      location: checkedLocation({ location }),
    };
    writeNoRows(folder, kind);
    return kind === 'ratings'
      ? { ...shared, kind, summary: { users: 0, items: 0, ratings: 0, mean: null } }
      : {
          ...shared,
          kind,
          ...(directed !== undefined && { directed }),
          summary: { vertices: 0, edges: 0, selfLoops: 0, merged: 0 },
        };
  });
}
