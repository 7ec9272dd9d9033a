// A seal holds the checksums of a finished dataset or run. Seals lie apart, so that a lost folder is noticed too.
// A record's folder is named as in a saved file: "runs/ID".
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { checksumsOf, checksumsSchema, type Checksums } from '../storage/checksums.ts';
import { readJsonFile } from '../../../system/json-file.ts';
import { renamePatiently } from '../../../system/rename.ts';
import { syncFile, syncFolder } from '../../../system/sync.ts';
import { copyOut, heldEntriesOf, openedChecksums } from './held-entries.ts';
import { sealFile, sealsFolder } from './layout.ts';

export function makeDurable(workingFolder: string): void {
  mkdirSync(sealsFolder(workingFolder), { recursive: true });
}

/** Work that will never be saved goes in a folder that is not, and pays for no checksum, sync or checkpoint. */
export function isDurable(workingFolder: string): boolean {
  return existsSync(sealsFolder(workingFolder));
}

function deferralFile(workingFolder: string): string {
  return path.join(workingFolder, 'unsynced');
}

/** Until `resumeSyncing`, what is sealed outlasts its process, but perhaps not a power cut. */
export function deferSyncing(workingFolder: string): void {
  writeFileSync(deferralFile(workingFolder), '');
}

/** Syncs all that was sealed meanwhile. A record that is being sealed just now syncs itself. */
export async function resumeSyncing(workingFolder: string): Promise<void> {
  if (!existsSync(deferralFile(workingFolder))) return;
  rmSync(deferralFile(workingFolder));
  for (const name of readdirSync(sealsFolder(workingFolder)))
    await syncSealed(workingFolder, path.basename(name, '.json').replace('-', '/'));
}

/** A record that has not changed since the project was opened needs no seal of its own. */
export function readSeal(workingFolder: string, recordFolder: string): Checksums | undefined {
  const file = sealFile(workingFolder, recordFolder);
  if (!existsSync(file)) return openedChecksums(workingFolder, recordFolder);
  return checksumsSchema.safeParse(readJsonFile(file)).data;
}

/** Without syncing, which suits files that have a saved copy. */
export function writeSeal(workingFolder: string, recordFolder: string, checksums: Checksums): void {
  writeFileSync(sealFile(workingFolder, recordFolder), JSON.stringify(checksums));
}

export function removeSeal(workingFolder: string, recordFolder: string): void {
  rmSync(sealFile(workingFolder, recordFolder), { force: true });
}

/** Checksums and syncs a record's finished files. `added` names those that join a record which is sealed already. */
export async function seal(workingFolder: string, recordFolder: string, added?: string[]): Promise<void> {
  if (!isDurable(workingFolder)) return;
  const folder = path.join(workingFolder, recordFolder);
  const earlier = added && readSeal(workingFolder, recordFolder);
  const names = earlier ? added : existsSync(folder) ? readdirSync(folder) : [];
  // The disk works while the processor sums.
  const early = existsSync(deferralFile(workingFolder)) ? [] : names;
  const syncing = Promise.allSettled(early.map((name) => syncFile(path.join(folder, name))));
  writeSeal(workingFolder, recordFolder, { ...earlier, ...checksumsOf(folder, names) });
  for (const outcome of await syncing) if (outcome.status === 'rejected') throw outcome.reason;
  await syncSealed(workingFolder, recordFolder);
}

export async function syncSealed(workingFolder: string, recordFolder: string): Promise<void> {
  const folder = path.join(workingFolder, recordFolder);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  if (names.length === 0 || existsSync(deferralFile(workingFolder))) return;
  const files = [...names.map((name) => path.join(folder, name)), sealFile(workingFolder, recordFolder)];
  const folders = [folder, path.dirname(folder), sealsFolder(workingFolder), workingFolder];
  await Promise.all([...files.map(syncFile), ...folders.map(syncFolder)]);
}

/** A finished run is kept even if it cannot be sealed: another disk may still have room to save it. */
export function sealRun(workingFolder: string, id: string): Promise<void> {
  return seal(workingFolder, `runs/${id}`).catch(() => undefined);
}

/** Moves a record's files and their seal to another working folder, in place of any that it has. */
export function moveRecordFolder(from: string, to: string, recordFolder: string): void {
  const [source, target] = [path.join(from, recordFolder), path.join(to, recordFolder)];
  for (const held of heldEntriesOf(from, recordFolder)) copyOut(held);
  if (!existsSync(source)) return;
  const checksums = readSeal(from, recordFolder);
  // The seal goes first: if the move is cut short, the files are missed, and fetched again from the saved copy.
  if (checksums && isDurable(to)) writeSeal(to, recordFolder, checksums);
  rmSync(target, { recursive: true, force: true });
  mkdirSync(path.dirname(target), { recursive: true });
  renamePatiently(source, target);
}
