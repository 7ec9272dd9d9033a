// Checks a working folder against its seals, and puts back from the saved file whatever is spoilt.
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../../../common/errors.ts';
import type { Monitor } from '../../../common/progress.ts';
import type { ProjectContents } from '../../../common/project/manifest.ts';
import { passedOn } from '../passed-on.ts';
import { canResume } from '../../../common/run.ts';
import { checkCheckpoint } from './checkpoints.ts';
import { spoiltFiles } from '../storage/checksums.ts';
import { renamePatiently } from '../../../system/rename.ts';
import { isSpareAttributeFile } from '../storage/stored-dataset.ts';
import { recordOfFolder, sameArrays } from '../contents.ts';
import { withArchive } from '../file/archive-reader.ts';
import { contentsOf } from '../file/manifest-codec.ts';
import { unpack } from '../file/open-project.ts';
import { withScratch } from './folders.ts';
import { openedChecksums, sourceOf } from './held-entries.ts';
import { checkpointFolder } from './layout.ts';
import { moveRecordFolder, readSeal } from './seals.ts';

export interface MendRequest {
  folder: string;
  contents: ProjectContents;
  /** Where the project was last saved, if it ever was. */
  savedFile: string | null;
  /** Leaves sealed files unread, for a caller that checks them as it uses them. */
  trustsSeals?: boolean;
}

/** The folders ("runs/ID") of the records whose files were spoilt. */
export interface Damage {
  restored: string[];
  lost: string[];
}

interface Doubts {
  /** The names of the files that fail their checksums, by folder. */
  spoilt: Map<string, string[]>;
  /** Nothing vouches for these, so a saved copy is preferred. */
  unsealed: Set<string>;
}

function findDoubts(request: MendRequest, { cancel }: Monitor): Doubts {
  const { folder, contents, trustsSeals } = request;
  const { datasets, runs } = contents;
  const doubts: Doubts = { spoilt: new Map(), unsealed: new Set() };
  const finished = runs.filter(({ status }) => status === 'done');
  for (const name of [
    ...datasets.map(({ id }) => `datasets/${id}`),
    ...finished.map(({ id }) => `runs/${id}`),
  ]) {
    cancel.throwIfCancelled();
    const checksums = readSeal(folder, name);
    if (checksums && trustsSeals) continue;
    const attributes = datasets.find(({ id }) => name === `datasets/${id}`)?.attributes;
    const isInUse = (file: string): boolean => !attributes || !isSpareAttributeFile(attributes, file);
    const files =
      checksums && spoiltFiles(checksums, (file) => sourceOf(folder, `${name}/${file}`)).filter(isInUse);
    if (!files) doubts.unsealed.add(name);
    else if (files.length > 0) doubts.spoilt.set(name, files);
  }
  for (const { id } of runs.filter(canResume)) {
    const state = checkCheckpoint(checkpointFolder(folder, id));
    if (state === 'spoilt') rmSync(checkpointFolder(folder, id), { recursive: true, force: true });
    if (state !== 'sound') doubts.unsealed.add(`checkpoints/${id}`);
  }
  return doubts;
}

/** Only if the saved files are exactly those that were sealed. */
function restoreFiles(saved: string, folder: string, name: string, files: string[]): boolean {
  const [theirs, ours] = [readSeal(saved, name), readSeal(folder, name)!];
  if (!files.every((file) => theirs?.[file] === ours[file])) return false;
  for (const file of files) {
    mkdirSync(path.dirname(path.join(folder, name, file)), { recursive: true });
    renamePatiently(path.join(saved, name, file), path.join(folder, name, file));
  }
  return true;
}

function restore(
  { folder, contents }: MendRequest,
  file: string,
  doubts: Doubts,
  monitor: Monitor,
): Promise<string[]> {
  return withScratch(folder, (scratch) =>
    withArchive(file, async (archive) => {
      const [ours, theirs] = [passedOn(contents), passedOn(contentsOf(archive.manifest))];
      const replaceable = new Set(
        [...doubts.unsealed].filter((name) => {
          const saved = recordOfFolder(theirs, name);
          return saved && (name.startsWith('checkpoints/') || sameArrays(saved, recordOfFolder(ours, name)!));
        }),
      );
      const wanted = (name: string): boolean => replaceable.has(name) || doubts.spoilt.has(name);
      await unpack(archive, scratch(), monitor, wanted);
      for (const name of replaceable) moveRecordFolder(scratch(), folder, name);
      return [...doubts.spoilt].flatMap(([name, files]) =>
        restoreFiles(scratch(), folder, name, files) ? name : [],
      );
    }),
  );
}

/** The records that lack nothing but files which had not yet been copied out of the project's own. */
function notCopiedOut(folder: string, { spoilt }: Doubts): string[] {
  return [...spoilt].flatMap(([name, files]) => {
    const opened = openedChecksums(folder, name) ?? {};
    return files.every((file) => file in opened && !existsSync(path.join(folder, name, file))) ? name : [];
  });
}

/** Throws if a saved copy is needed and cannot be read just now: that is no reason to give anything up. */
export async function mendWorkingCopy(request: MendRequest, monitor: Monitor): Promise<Damage> {
  const doubts = findDoubts(request, monitor);
  const unharmed = new Set(notCopiedOut(request.folder, doubts));
  const file = request.savedFile;
  const hasNoCopy = file === null || (!existsSync(file) && existsSync(path.dirname(file)));
  if (hasNoCopy && unharmed.size > 0)
    throw new InputError(
      `This work needs ${file}, which has been moved or deleted. Put it back, and try again.`,
    );
  let restored: string[] = [];
  if (!hasNoCopy && doubts.spoilt.size + doubts.unsealed.size > 0) {
    try {
      restored = await restore(request, file, doubts, monitor);
    } catch (error) {
      if (doubts.spoilt.size > 0) throw error;
    }
  }
  return {
    restored: restored.filter((name) => !unharmed.has(name)),
    lost: [...doubts.spoilt.keys()].filter((name) => !restored.includes(name)),
  };
}
