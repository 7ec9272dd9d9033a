import { accessSync, constants, lstatSync, mkdirSync, mkdtempSync, readdirSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import path from 'node:path';
import { explainFileError } from '../../../system/file-errors.ts';
import { discardWork, findAbandonedWork } from './folders.ts';

const LASTING_ON_LINUX = '/var/tmp';

/** Linux empties /tmp when it starts, as it does after a power cut. */
function temporaryFolder(): string {
  if (process.platform !== 'linux' || process.env.TMPDIR || tmpdir() !== '/tmp') return tmpdir();
  try {
    accessSync(LASTING_ON_LINUX, constants.W_OK);
    return LASTING_ON_LINUX;
  } catch {
    return tmpdir();
  }
}

function privateFolder(parent: string): string {
  const uid = process.getuid?.();
  const name = `weft-${uid ?? 'work'}-${hostname().replace(/[^\w.-]/g, '')}`;
  const isOwn = (folder: string): boolean => {
    const facts = lstatSync(folder, { throwIfNoEntry: false });
    return facts !== undefined && facts.isDirectory() && (uid === undefined || facts.uid === uid);
  };
  const usual = path.join(parent, name);
  if (!lstatSync(usual, { throwIfNoEntry: false })) mkdirSync(usual, { recursive: true, mode: 0o700 });
  if (isOwn(usual)) return usual;
  // Anyone can take a name there first. The stand-in is used again, so that work which was left in it is found.
  const standIns = readdirSync(parent).filter((other) => other.startsWith(`${name}+`));
  return standIns.map((other) => path.join(parent, other)).find(isOwn) ?? mkdtempSync(`${usual}+`);
}

/** Where commands and the library keep their working folders. Work that was meant for no file is cleared on the way. */
export function prepareWorkingRoot(): string {
  const parent = temporaryFolder();
  let root: string;
  try {
    root = privateFolder(parent);
  } catch (error) {
    throw explainFileError(
      error,
      `Could not make a working folder in ${parent} (set TMPDIR to choose another)`,
    );
  }
  for (const { key } of findAbandonedWork(root).filter(({ file }) => file === null)) {
    try {
      discardWork(root, key);
    } catch {
      // Another command was quicker.
    }
  }
  return root;
}
