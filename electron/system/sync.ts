// Waiting until what was written has reached the disk, and so would outlast a power cut.
import { closeSync, fsync, openSync } from 'node:fs';
import { promisify } from 'node:util';

const underWay = new Set<Promise<void>>();

/** It is under way when this returns, even if the caller goes on to compute. */
async function sync(location: string, flags: string): Promise<void> {
  const descriptor = openSync(location, flags);
  const syncing = promisify(fsync)(descriptor).finally(() => {
    underWay.delete(syncing);
    closeSync(descriptor);
  });
  underWay.add(syncing);
  await syncing;
}

/**
 * A sync keeps its file open until this thread is free to close it. Until then Windows refuses to replace the file,
 * and may refuse to remove its folder, so a retry that holds up the thread cannot succeed.
 */
export async function syncsEnded(): Promise<void> {
  while (underWay.size > 0) await Promise.allSettled(underWay);
}

export function syncFile(file: string): Promise<void> {
  return sync(file, 'r+');
}

/** For the names in it. Some systems cannot sync a folder, and have no need to. */
export function syncFolder(folder: string): Promise<void> {
  return sync(folder, 'r').catch(() => undefined);
}
