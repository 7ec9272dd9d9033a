import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach } from 'vitest';

/** Gives each test a new folder. `at('name')` is a path in it, and `at()` the folder itself. */
export function useTemporaryFolder() {
  let folder;
  beforeEach(() => void (folder = mkdtempSync(path.join(tmpdir(), 'weft-test-'))));
  afterEach(() => rmSync(folder, { recursive: true, force: true }));
  return (...parts) => path.join(folder, ...parts);
}
