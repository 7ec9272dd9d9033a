import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  readlinkSync,
  realpathSync,
  statSync,
  type Stats,
} from 'node:fs';
import { chmod, chown, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { InputError } from '../common/errors.ts';
import { renamePatiently } from './rename.ts';
import { syncFile, syncFolder } from './sync.ts';
import { explainFileError } from './file-errors.ts';
import { partialBeside, removeDeadPartials } from './partials.ts';

const MOST_LINKS = 40;

/** The file behind any links, whether or not it exists yet, so that writing it leaves them as links. */
export function realTarget(file: string): string {
  let target = path.resolve(file);
  for (let links = 0; links < MOST_LINKS; links++) {
    if (existsSync(target)) return realpathSync(target);
    if (!existsSync(path.dirname(target))) break;
    const folder = realpathSync(path.dirname(target));
    target = path.join(folder, path.basename(target));
    if (!lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink()) break;
    target = path.resolve(folder, readlinkSync(target));
  }
  return target;
}

/** Throws now what writing `file` would throw later, so that no work is spent first. */
export function checkWritable(file: string): void {
  try {
    const target = realTarget(file);
    const folder = path.dirname(target);
    if (!existsSync(folder)) throw new InputError(`Could not write ${file}: its folder does not exist.`);
    accessSync(folder, constants.W_OK);
    // By the name as given, so that a link which the system would not follow is not followed here.
    const facts = statSync(file, { throwIfNoEntry: false });
    if (!facts) return;
    if (!facts.isFile()) throw new InputError(`Could not write ${file}: it is not a plain file.`);
    accessSync(target, constants.W_OK);
  } catch (error) {
    throw explainFileError(error, `Could not write ${file}`);
  }
}

/** Gives the new file the old one's group and mode, and its owner where the system allows. */
async function keepAccess(partial: string, { uid, gid, mode }: Stats): Promise<void> {
  await chown(partial, uid, gid)
    .catch(() => chown(partial, -1, gid))
    .catch(() => undefined);
  // What was granted to one group is not passed to another, which gets only what everyone has.
  const kept = statSync(partial).gid === gid ? mode : (mode & ~0o070) | ((mode & 0o007) << 3);
  // Some disks have no modes.
  await chmod(partial, kept).catch(() => undefined);
}

/**
 * Has `write` fill an empty file beside `file`, syncs it, runs `approve`, and only then gives it the name.
 * Whatever fails, and whenever the process dies, `file` is whole: the old one or the new one.
 */
export async function replaceFile<T>(
  file: string,
  write: (partial: string) => Promise<T>,
  approve?: (partial: string) => Promise<void>,
): Promise<T> {
  checkWritable(file);
  const target = realTarget(file);
  const folder = path.dirname(target);
  const partial = partialBeside(target);
  try {
    await removeDeadPartials(folder);
    const old = statSync(target, { throwIfNoEntry: false });
    await writeFile(partial, '', { flag: 'wx', mode: old && 0o600 });
    const written = await write(partial);
    await syncFile(partial);
    await approve?.(partial);
    if (old) await keepAccess(partial, old);
    renamePatiently(partial, target);
    await syncFolder(folder);
    return written;
  } catch (error) {
    await rm(partial, { force: true }).catch(() => undefined);
    throw explainFileError(error, `Could not write ${file}`);
  }
}
