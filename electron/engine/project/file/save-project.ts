import { existsSync } from 'node:fs';
import path from 'node:path';
import { InputError, toFailure, WeftError } from '../../../common/errors.ts';
import type { Monitor } from '../../../common/progress.ts';
import type { ProjectContents } from '../../../common/project/manifest.ts';
import { passedOn } from '../passed-on.ts';
import { newRecordId } from '../../../common/project/record-id.ts';
import { atRest, recordOfFolder, type Origin } from '../contents.ts';
import { withScratch } from '../working/folders.ts';
import { mendWorkingCopy } from '../working/mend.ts';
import { withArchive } from './archive-reader.ts';
import { writeArchive } from './archive-writer.ts';
import { byteMeter } from './byte-meter.ts';
import { checkArrays } from './check-arrays.ts';
import { entrySources } from './entry-sources.ts';
import { explainFileError } from './file-errors.ts';
import { checkWritable, realTarget, replaceFile } from './replace-file.ts';
import { withSaveLock } from './save-lock.ts';
import { takeInChanges } from './take-in-changes.ts';

export interface SaveRequest {
  file: string;
  /** The working folder. */
  folder: string;
  contents: ProjectContents;
  /** The file as this project last saw it. Without this, whatever has the name is replaced. */
  origin?: Origin;
  /** Where the project was last saved, which is where a spoilt working file is restored from. */
  savedFile: string | null;
  /** A new dataset may give way to the same one saved by another program. For a caller that holds no dataset's id. */
  joinsTwins?: boolean;
}

export interface SaveOutcome {
  id: string;
  revision: string;
  /** What was saved, when another program had changed the file and its changes were kept too. */
  merged?: ProjectContents;
  /** The folders of the records whose working files were spoilt, and were restored first. */
  restored: string[];
}

const WRITING_SHARE = 0.7;

/** Nothing that fails its checksum may replace what is saved. */
async function mend(request: SaveRequest, contents: ProjectContents, monitor: Monitor): Promise<string[]> {
  const { restored, lost } = await mendWorkingCopy({ ...request, contents }, monitor);
  if (lost.length === 0) return restored;
  const names = lost.map((name) => `"${recordOfFolder(contents, name)!.name}"`).join(' and ');
  throw new WeftError(
    'storage',
    `Could not save ${request.file}: the working copy of ${names} is damaged, and has no saved copy. The rest can be saved without it.`,
  );
}

async function verify(file: string, partial: string, revision: string, monitor: Monitor): Promise<void> {
  try {
    await withArchive(partial, async (archive) => {
      if (archive.revision !== revision) throw new InputError('Its manifest has changed.');
      const names = Object.keys(archive.manifest.entries);
      const stage = `Checking ${path.basename(file)}`;
      const onBytes = byteMeter(monitor, stage, archive.bytesOf(names), [WRITING_SHARE, 1]);
      await archive.read(names, ({ length }) => onBytes(length));
    });
  } catch (error) {
    const { code, message } = toFailure(error);
    if (code !== 'input') throw error;
    throw new WeftError(
      'storage',
      `Could not save ${file}: the new copy did not read back right. ${message}`,
    );
  }
}

async function saveLocked(
  request: SaveRequest,
  scratch: () => string,
  confirmLock: () => void,
  monitor: Monitor,
): Promise<SaveOutcome> {
  const { file, folder, origin } = request;
  const { id, merged } =
    origin && existsSync(file)
      ? await takeInChanges(request, origin, monitor)
      : { id: origin?.id ?? newRecordId(), merged: undefined };
  const restored = await mend(request, merged ?? request.contents, monitor);
  const contents = passedOn(atRest(merged ?? request.contents));
  const sources = entrySources(folder, scratch, contents);
  // Never replace a file that opens with one that would not.
  const results = sources.map(({ name }) => name).filter((name) => !name.startsWith('checkpoints/'));
  checkArrays(`The working copy of ${file}`, { ...contents, folder }, results, monitor.cancel);

  const total = sources.reduce((sum, { bytes }) => sum + bytes, 0);
  const onBytes = byteMeter(monitor, `Saving ${path.basename(file)}`, total, [0, WRITING_SHARE]);
  let revision = '';
  await replaceFile(
    file,
    async (partial) => (revision = await writeArchive(partial, { id, contents }, sources, onBytes)),
    async (partial) => {
      await verify(file, partial, revision, monitor);
      monitor.cancel.throwIfCancelled();
      confirmLock();
    },
  );
  return { id, revision, merged, restored };
}

/** Writes beside the file, syncs, reads all of it back, and renames. Give the answer to `Project.markSaved`. */
export async function saveProject(request: SaveRequest, monitor: Monitor): Promise<SaveOutcome> {
  checkWritable(request.file);
  try {
    return await withScratch(request.folder, (scratch) =>
      withSaveLock(realTarget(request.file), monitor, (confirmLock) =>
        saveLocked(request, scratch, confirmLock, monitor),
      ),
    );
  } catch (error) {
    throw explainFileError(error, `Could not write ${request.file}`);
  }
}
