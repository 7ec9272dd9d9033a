// Waiting until what was written has reached the disk, and so would outlast a power cut.
import { open } from 'node:fs/promises';

async function sync(location: string, flags: string): Promise<void> {
  const handle = await open(location, flags);
  await handle.sync().finally(() => handle.close());
}

export function syncFile(file: string): Promise<void> {
  return sync(file, 'r+');
}

/** For the names in it. Some systems cannot sync a folder, and have no need to. */
export function syncFolder(folder: string): Promise<void> {
  return sync(folder, 'r').catch(() => undefined);
}
