// Waiting until what was written has reached the disk, and so would outlast a power cut.
import { closeSync, fsync, openSync } from 'node:fs';
import { promisify } from 'node:util';

/** It is under way when this returns, even if the caller goes on to compute. */
async function sync(location: string, flags: string): Promise<void> {
  const descriptor = openSync(location, flags);
  await promisify(fsync)(descriptor).finally(() => closeSync(descriptor));
}

export function syncFile(file: string): Promise<void> {
  return sync(file, 'r+');
}

/** For the names in it. Some systems cannot sync a folder, and have no need to. */
export function syncFolder(folder: string): Promise<void> {
  return sync(folder, 'r').catch(() => undefined);
}
