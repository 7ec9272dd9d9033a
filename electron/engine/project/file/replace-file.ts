import { randomBytes } from 'node:crypto';
import { accessSync, constants, existsSync, readdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { chmod, open, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { InputError } from '../../../common/errors.ts';
import { explainFileError } from './file-errors.ts';

/** The file behind any links, so that replacing it leaves them as links. */
export function realTarget(file: string): string {
  return existsSync(file) ? realpathSync(file) : path.resolve(file);
}

/** Throws now what writing `file` would throw later, so that no work is spent first. */
export function checkWritable(file: string): void {
  try {
    const target = realTarget(file);
    const folder = path.dirname(target);
    if (!existsSync(folder)) throw new InputError(`Could not write ${file}: its folder does not exist.`);
    accessSync(folder, constants.W_OK);
    if (!existsSync(target)) return;
    if (!statSync(target).isFile()) throw new InputError(`Could not write ${file}: it is not a plain file.`);
    accessSync(target, constants.W_OK);
  } catch (error) {
    throw explainFileError(error, `Could not write ${file}`);
  }
}

const PARTIAL_ENDING = /^[0-9a-f]{12}\.partial$/;

/** Removes what killed writers left beside `target`. Call it only while no other writer can be at work. */
export function removePartials(target: string): void {
  const prefix = `.${path.basename(target)}.`;
  for (const name of readdirSync(path.dirname(target))) {
    if (name.startsWith(prefix) && PARTIAL_ENDING.test(name.slice(prefix.length))) {
      rmSync(path.join(path.dirname(target), name), { force: true });
    }
  }
}

async function sync(location: string, flags: string): Promise<void> {
  const handle = await open(location, flags);
  await handle.sync().finally(() => handle.close());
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
  const partial = path.join(folder, `.${path.basename(target)}.${randomBytes(6).toString('hex')}.partial`);
  try {
    const mode = statSync(target, { throwIfNoEntry: false })?.mode;
    await writeFile(partial, '', { flag: 'wx', mode });
    const written = await write(partial);
    await sync(partial, 'r+');
    await approve?.(partial);
    // Some disks have no modes, and some systems cannot sync a folder.
    if (mode !== undefined) await chmod(partial, mode).catch(() => undefined);
    await rename(partial, target);
    await sync(folder, 'r').catch(() => undefined);
    return written;
  } catch (error) {
    await rm(partial, { force: true }).catch(() => undefined);
    throw explainFileError(error, `Could not write ${file}`);
  }
}
