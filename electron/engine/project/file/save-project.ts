import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { InputError, toFailure, WeftError } from '../../../common/errors.ts';
import type { Monitor } from '../../../common/progress.ts';
import type { ProjectContents } from '../../../common/project/manifest.ts';
import { newRecordId } from '../../../common/project/record-id.ts';
import { atRest, type Origin } from '../contents.ts';
import { mergeContents } from '../merge.ts';
import { withArchive } from './archive-reader.ts';
import { writeArchive } from './archive-writer.ts';
import { byteMeter } from './byte-meter.ts';
import { checkArrays } from './check-arrays.ts';
import { entrySources } from './entry-sources.ts';
import { explainFileError } from './file-errors.ts';
import { contentsOf, entryFolder } from './manifest-codec.ts';
import { unpack } from './open-project.ts';
import { checkWritable, realTarget, removePartials, replaceFile } from './replace-file.ts';
import { withSaveLock } from './save-lock.ts';

export interface SaveRequest {
  file: string;
  /** The working folder. */
  folder: string;
  contents: ProjectContents;
  /** The file as this project last saw it. Without this, whatever has the name is replaced. */
  origin?: Origin;
}

export interface SaveOutcome {
  id: string;
  revision: string;
  /** What was saved, when another program had changed the file and its changes were kept too. */
  merged?: ProjectContents;
}

const WRITING_SHARE = 0.7;

/** Brings what others have saved since `origin` into the working folder. */
async function takeInChanges(
  { file, folder, contents }: SaveRequest,
  origin: Origin,
  scratch: string,
  monitor: Monitor,
): Promise<{ id: string; merged?: ProjectContents }> {
  try {
    return await withArchive(file, async (archive) => {
      const { id } = archive.manifest;
      if (archive.revision === origin.revision) return { id };
      if (origin.id !== null && origin.id !== id) {
        throw new InputError(`${file} has been replaced by another project, and was left as it is.`);
      }
      const merged = mergeContents(origin.contents, contents, contentsOf(archive.manifest));
      const kept = new Set([...merged.datasets, ...merged.runs].map((record) => record.id));
      const isNew = (name: string): boolean =>
        kept.has(name.split('/')[1]!) && !existsSync(path.join(folder, name));
      const incoming = path.join(scratch, 'incoming');
      mkdirSync(incoming, { recursive: true });
      const names = await unpack(archive, { file, folder: incoming }, monitor, isNew);
      for (const name of new Set(names.map(entryFolder))) {
        mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
        renameSync(path.join(incoming, name), path.join(folder, name));
      }
      return { id, merged };
    });
  } catch (error) {
    const { code, message } = toFailure(error);
    throw code === 'input' ? new InputError(`${message} Save your work under another name.`) : error;
  }
}

async function verify(file: string, partial: string, revision: string, monitor: Monitor): Promise<void> {
  try {
    await withArchive(partial, async (archive) => {
      if (archive.revision !== revision) throw new InputError('Its manifest has changed.');
      const names = Object.keys(archive.manifest.entries);
      const stage = `Checking ${path.basename(file)}`;
      await archive.read(names, byteMeter(monitor, stage, archive.bytesOf(names), [WRITING_SHARE, 1]));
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
  scratch: string,
  confirmLock: () => void,
  monitor: Monitor,
): Promise<SaveOutcome> {
  const { file, folder, origin } = request;
  const { id, merged } =
    origin && existsSync(file)
      ? await takeInChanges(request, origin, scratch, monitor)
      : { id: origin?.id ?? newRecordId(), merged: undefined };
  const contents = atRest(merged ?? request.contents);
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
  return { id, revision, merged };
}

/** Writes beside the file, syncs, reads all of it back, and renames. Give the answer to `Project.markSaved`. */
export async function saveProject(request: SaveRequest, monitor: Monitor): Promise<SaveOutcome> {
  checkWritable(request.file);
  const target = realTarget(request.file);
  // Made only when needed, so that a project can be saved elsewhere when the working disk is full.
  const scratch = path.join(request.folder, `saving-${newRecordId()}`);
  try {
    return await withSaveLock(target, monitor, (confirmLock) => {
      removePartials(target);
      return saveLocked(request, scratch, confirmLock, monitor);
    });
  } catch (error) {
    throw explainFileError(error, `Could not write ${request.file}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
