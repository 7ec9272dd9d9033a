import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach } from 'vitest';

/** Gives each test a new folder. `at('name')` is a path in it, and `at()` the folder itself. */
export function useTemporaryFolder() {
  let folder;
  beforeEach(() => void (folder = mkdtempSync(path.join(tmpdir(), 'weft-test-'))));
  afterEach(() => {
    try {
      rmSync(folder, { recursive: true, force: true });
    } catch (error) {
      // Windows may keep the folder of a file that is still being synced.
      if (process.platform !== 'win32') throw error;
    }
  });
  return (...parts) => path.join(folder, ...parts);
}
