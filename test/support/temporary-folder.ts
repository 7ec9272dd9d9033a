import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach } from 'vitest';
import { syncsEnded } from '../../electron/system/sync.ts';

/** On Windows this fails if a file in it was left open, which is how a leaked handle shows. */
export async function removeFolder(folder) {
  await syncsEnded();
  rmSync(folder, { recursive: true, force: true });
}

/** Gives each test a new folder. `at('name')` is a path in it, and `at()` the folder itself. */
export function useTemporaryFolder() {
  let folder;
  beforeEach(() => void (folder = mkdtempSync(path.join(tmpdir(), 'weft-test-'))));
  afterEach(() => removeFolder(folder));
  return (...parts) => path.join(folder, ...parts);
}
