import { lstatSync, mkdirSync, mkdtempSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import path from 'node:path';
import { explainFileError } from '../file/file-errors.ts';
import { discardWork, findAbandonedWork } from './folders.ts';

/** How long a killed command's work waits for `weft resume`. */
const KEPT_MS = 7 * 24 * 3600 * 1000;

function privateFolder(): string {
  const uid = process.getuid?.();
  const folder = path.join(tmpdir(), `weft-${uid ?? 'work'}-${hostname().replace(/[^\w.-]/g, '')}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const facts = lstatSync(folder);
  // Anyone can take a name in the temporary folder first.
  return facts.isDirectory() && (uid === undefined || facts.uid === uid) ? folder : mkdtempSync(`${folder}-`);
}

/** Where commands keep their working folders. What killed commands left there is cleared on the way. */
export function prepareWorkingRoot(): string {
  let root: string;
  try {
    root = privateFolder();
  } catch (error) {
    throw explainFileError(
      error,
      `Could not make a working folder in ${tmpdir()} (set TMPDIR to choose another)`,
    );
  }
  for (const { key, file, interruptedRuns, changedAt } of findAbandonedWork(root)) {
    if (file !== null && interruptedRuns > 0 && Date.now() - Date.parse(changedAt) < KEPT_MS) continue;
    try {
      discardWork(root, key);
    } catch {
      // Another command was quicker.
    }
  }
  return root;
}
