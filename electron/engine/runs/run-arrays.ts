import { ArrayFolder } from '../project/storage/array-folder.ts';
import { runFolder } from '../project/working/layout.ts';
import { sealRun } from '../project/working/seals.ts';

/** Gives `write` the folder of a run's arrays, which is sealed if that succeeds and removed if it does not. */
export async function writeRunArrays<T>(
  workingFolder: string,
  runId: string,
  write: (arrays: ArrayFolder) => Promise<T>,
): Promise<T> {
  const arrays = new ArrayFolder(runFolder(workingFolder, runId));
  try {
    const written = await write(arrays);
    arrays.close();
    await sealRun(workingFolder, runId);
    return written;
  } catch (error) {
    arrays.discard();
    throw error;
  }
}
