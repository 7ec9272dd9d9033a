import { rmSync } from 'node:fs';
import type { DatasetRecord } from '../../../common/dataset.ts';
import { WeftError } from '../../../common/errors.ts';
import { newRecordId } from '../../../common/project/record-id.ts';
import { datasetFolder } from '../working/layout.ts';
import { seal } from '../working/seals.ts';
import { ArrayFolder } from './array-folder.ts';

/** Gives `write` the folder of a new dataset, and removes it again unless `write` succeeds. */
export async function writeNewDataset(
  workingFolder: string,
  write: (folder: ArrayFolder, id: string) => DatasetRecord | Promise<DatasetRecord>,
): Promise<DatasetRecord> {
  const id = newRecordId();
  const folder = new ArrayFolder(datasetFolder(workingFolder, id));
  try {
    const record = await write(folder, id);
    folder.close();
    await seal(workingFolder, `datasets/${id}`);
    return record;
  } catch (error) {
    folder.close();
    if ((error as NodeJS.ErrnoException).code !== 'ENOTDIR')
      rmSync(folder.path, { recursive: true, force: true });
    throw explainWriteFailure(error, workingFolder);
  }
}

export function explainWriteFailure(error: unknown, workingFolder: string): unknown {
  const { code, syscall, message } = error as NodeJS.ErrnoException;
  if (!syscall) return error;
  const cause = code === 'ENOSPC' || code === 'EDQUOT' ? 'the disk is full' : message;
  return new WeftError('storage', `The dataset cannot be written to ${workingFolder}: ${cause}.`);
}
