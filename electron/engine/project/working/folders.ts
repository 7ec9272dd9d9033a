import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { InputError } from '../../../common/errors.ts';
import { newRecordId } from '../../../common/project/record-id.ts';
import type { AbandonedWork } from '../../../common/project/state.ts';
import { renamePatiently } from '../../../system/rename.ts';
import { syncsEnded } from '../../../system/sync.ts';
import { atRest, noContents, sameContents } from '../contents.ts';
import { explainFileError } from '../../../system/file-errors.ts';
import { releaseFile } from './held-entries.ts';
import { journalFile, readJournal } from './journal.ts';
import type { ProjectSnapshot } from './layout.ts';
import { isGone, readOwner, thisProcess } from '../../../system/owner.ts';
import { makeDurable } from './seals.ts';

const PREFIX = 'project-';
/** A folder with no owner and no journal may be one that is just being made. */
const UNSIGNED_MS = 60_000;

function ownerFile(folder: string): string {
  return path.join(folder, 'owner.json');
}

function sign(folder: string): string {
  writeFileSync(ownerFile(folder), JSON.stringify(thisProcess()));
  return folder;
}

export function createWorkingFolder(root: string): string {
  mkdirSync(root, { recursive: true, mode: 0o700 });
  return sign(mkdtempSync(path.join(root, PREFIX)));
}

/** For what holds no work. If it cannot go now, it goes with the folder, or when that is next found abandoned. */
function removeIfAllowed(location: string): void {
  const everything = { recursive: true, force: true };
  try {
    rmSync(location, everything);
  } catch {
    // On Windows, a file that a sync or a scanner has open.
    void syncsEnded()
      .then(() => rm(location, { ...everything, maxRetries: 3 }))
      .catch(() => undefined);
  }
}

export function removeWorkingFolder(folder: string): void {
  releaseFile(folder);
  // First, so that a removal that is cut short is not offered back as work.
  rmSync(journalFile(folder), { force: true });
  removeIfAllowed(folder);
}

/** `scratch` makes its folder only when called, so that a project can be saved elsewhere when the working disk is full. */
export async function withScratch<T>(
  folder: string,
  body: (scratch: () => string) => Promise<T>,
): Promise<T> {
  const location = path.join(folder, `saving-${newRecordId()}`);
  try {
    return await body(() => {
      makeDurable(location);
      return location;
    });
  } finally {
    removeIfAllowed(location);
  }
}

/** Lets others take up the folder's work at once, as if this process had ended. */
export function abandonFolder(folder: string): void {
  releaseFile(folder);
  rmSync(ownerFile(folder), { force: true });
}

/** Removes what a dead process was half-way through writing, or was keeping for undo. */
export function removeLeftovers({ folder, datasets, runs }: ProjectSnapshot): void {
  const keepOnly = (parent: string, keep: (name: string) => boolean): void => {
    for (const name of existsSync(parent) ? readdirSync(parent) : []) {
      if (!keep(name)) rmSync(path.join(parent, name), { recursive: true, force: true });
    }
  };
  const done = runs.filter(({ status }) => status === 'done');
  const unfinished = runs.filter(({ status }) => status !== 'done');
  for (const [kind, records] of Object.entries({ datasets, runs: done, checkpoints: unfinished })) {
    keepOnly(path.join(folder, kind), (name) => records.some(({ id }) => id === name));
  }
  keepOnly(folder, (name) => !/^(saving|spark)-/.test(name));
}

function isAbandoned(folder: string): boolean {
  const owner = readOwner(ownerFile(folder));
  if (owner) return isGone(owner);
  if (existsSync(journalFile(folder))) return true;
  return Date.now() - (statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > UNSIGNED_MS;
}

/** The names of the working folders under `root` whose process is gone. */
function abandonedFolders(root: string): string[] {
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(root).filter((name) => name.startsWith(PREFIX) && isAbandoned(path.join(root, name)));
}

/** Takes an abandoned folder for this process. It is renamed, so that of two takers only one succeeds. */
export function claimFolder(root: string, key: string): string {
  if (!abandonedFolders(root).includes(key))
    throw new InputError('That work has been recovered or discarded already.');
  const folder = path.join(root, `${PREFIX}${newRecordId()}`);
  try {
    renamePatiently(path.join(root, key), folder);
    return sign(folder);
  } catch (error) {
    throw explainFileError(error, 'Could not take up that work');
  }
}

export function discardWork(root: string, key: string): void {
  removeWorkingFolder(claimFolder(root, key));
}

function describe(root: string, key: string): AbandonedWork | undefined {
  const state = readJournal(path.join(root, key));
  const contents = atRest(state?.contents ?? noContents);
  if (!state || sameContents(contents, state.origin?.contents ?? noContents)) {
    removeWorkingFolder(path.join(root, key));
    return undefined;
  }
  return {
    key,
    file: state.destination ?? state.origin?.file ?? null,
    changedAt: state.changedAt.toISOString(),
    datasets: contents.datasets.map(({ name }) => name),
    finishedRuns: contents.runs.filter(({ status }) => status === 'done').length,
    interruptedRuns: contents.runs.filter(({ status }) => status === 'interrupted').length,
  };
}

/** Newest first. Abandoned folders that hold nothing unsaved are removed on the way. */
export function findAbandonedWork(root: string): AbandonedWork[] {
  const found = abandonedFolders(root).flatMap((key) => {
    try {
      return describe(root, key) ?? [];
    } catch {
      // Left alone: it may be a newer release's.
      return [];
    }
  });
  return found.sort((one, other) => other.changedAt.localeCompare(one.changedAt));
}
