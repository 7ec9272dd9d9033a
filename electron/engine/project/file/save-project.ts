import { existsSync, statSync } from 'node:fs';
import { WeftError } from '../../../common/errors.ts';
import type { Monitor } from '../../../common/progress.ts';
import type { ProjectContents } from '../../../common/project/manifest.ts';
import { passedOn } from '../passed-on.ts';
import { newRecordId } from '../../../common/project/record-id.ts';
import { atRest, recordOfFolder, type Origin } from '../contents.ts';
import { checkArrayFile } from '../storage/value-rules.ts';
import { withScratch } from '../working/folders.ts';
import { mendWorkingCopy, type MendRequest } from '../working/mend.ts';
import { asAppendable } from './append-rules.ts';
import { archiveLimits, revisionOf, stampOf } from './archive-reader.ts';
import { appendToArchive, layOut, rewriteArchive, type Layout } from './archive-writer.ts';
import { datasetRules } from './check-arrays.ts';
import { entrySources, readingWork, type EntrySource } from './entry-sources.ts';
import { explainFileError, SpoiltError } from '../../../system/file-errors.ts';
import { checkWritable, realTarget } from '../../../system/replace-file.ts';
import { decodeManifest } from './manifest-codec.ts';
import { withSaveLock } from './save-lock.ts';
import { takeInChanges, type OwnChanges } from './take-in-changes.ts';

export interface SaveRequest extends OwnChanges {
  /** The file as this project last saw it. Without this, whatever has the name is replaced. */
  origin?: Origin;
  /** Where the project was last saved, which is where a spoilt working file is restored from. */
  savedFile: string | null;
}

export interface SaveOutcome {
  id: string;
  revision: string;
  stamp: string;
  /** What was saved, when another program had changed the file and its changes were kept too. */
  merged?: ProjectContents;
  /** The folders of the records whose working files were spoilt, and were restored first. */
  restored: string[];
}

/** Nothing that fails its checksum may replace what is saved. */
async function mend(file: string, request: MendRequest, monitor: Monitor): Promise<string[]> {
  const { restored, lost } = await mendWorkingCopy(request, monitor);
  if (lost.length === 0) return restored;
  const names = lost.map((name) => `"${recordOfFolder(request.contents, name)!.name}"`).join(' and ');
  throw new WeftError(
    'storage',
    `Could not save ${file}: the working copy of ${names} is damaged, and has no saved copy. The rest can be saved without it.`,
  );
}

/** Never replace a file that opens with one that would not. */
function checkRecords(file: string, sources: EntrySource[], { manifest }: Layout): void {
  if (manifest.length > archiveLimits.manifestBytes || sources.length >= archiveLimits.entries)
    throw new WeftError(
      'storage',
      `Could not save ${file}: it has more runs than a project can hold. Delete some.`,
    );
  decodeManifest(`The work to be saved in ${file}`, manifest);
}

function checkNewArrays({ datasets }: ProjectContents, sources: EntrySource[], { added }: Layout): void {
  const byName = new Map(sources.map((source) => [source.name, source]));
  const rules = datasetRules(datasets, (name) => byName.get(name)?.locate());
  for (const { name, source } of added) {
    if (typeof source.file === 'string' && name.endsWith('.npy') && !name.startsWith('checkpoints/'))
      checkArrayFile(source.file, rules.get(name));
  }
}

async function saveLocked(
  request: SaveRequest,
  confirmLock: () => void,
  monitor: Monitor,
): Promise<SaveOutcome> {
  const { file, folder, origin, savedFile } = request;
  const { saved, merged } = origin && existsSync(file) ? await takeInChanges(request, origin, monitor) : {};
  const id = saved?.manifest.id ?? origin?.id ?? newRecordId();
  const whole = merged ?? request.contents;
  const contents = passedOn(atRest(whole));
  const confirm = (): void => {
    monitor.cancel.throwIfCancelled();
    confirmLock();
  };
  const write = (trustsSeals: boolean): Promise<SaveOutcome> =>
    withScratch(folder, async (scratch) => {
      const restored = await mend(file, { folder, contents: whole, savedFile, trustsSeals }, monitor);
      const sources = entrySources(folder, scratch, contents);
      const earlier = saved && asAppendable(saved, origin!, contents, sources);
      const layout = readingWork(() => layOut(id, contents, sources, earlier));
      checkRecords(file, sources, layout);
      readingWork(() => checkNewArrays(contents, sources, layout));
      await (earlier
        ? appendToArchive(earlier, layout, monitor, confirm)
        : rewriteArchive(file, layout, monitor, confirm));
      return { id, revision: revisionOf(layout.manifest), stamp: stampOf(statSync(file)), merged, restored };
    });
  // The whole working copy is read only once something in it has been found spoilt.
  return write(true).catch((error: unknown) =>
    error instanceof SpoiltError ? write(false) : Promise.reject(error),
  );
}

/** Adds what is new to the file, or else writes it afresh. Give the answer to `Project.markSaved`. */
export async function saveProject(request: SaveRequest, monitor: Monitor): Promise<SaveOutcome> {
  checkWritable(request.file);
  try {
    return await withSaveLock(realTarget(request.file), monitor, (confirmLock) =>
      saveLocked(request, confirmLock, monitor),
    );
  } catch (error) {
    throw explainFileError(error, `Could not write ${request.file}`);
  }
}
