// A file is written under a hidden name that says who is writing it, so that what a killed writer left can be told apart.
import { randomBytes } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { isGone } from './owner.ts';

/** Also matches what a writer names after its partial file, such as a spool. */
const PARTIAL = /^(?:tmp_)?\..+\.(?:(?<pid>\d+)-(?<machine>[0-9a-f]+)-)?[0-9a-f]{12}\.partial(?:\.\w+)?$/;
/** For a writer that cannot be asked whether it lives, such as one on another machine. */
const SILENCE_MS = 3600_000;
/** Leaves room for the rest within the 255 bytes of a file's name. */
const LONGEST_STEM = 50;

function thisMachine(): string {
  return crc32(hostname()).toString(16);
}

export function partialBeside(target: string): string {
  const stem = [...path.basename(target)].slice(0, LONGEST_STEM).join('');
  const writer = `${process.pid}-${thisMachine()}-${randomBytes(6).toString('hex')}`;
  return path.join(path.dirname(target), `.${stem}.${writer}.partial`);
}

function isDead(file: string): boolean {
  const { pid, machine } = PARTIAL.exec(path.basename(file))!.groups!;
  if (machine === thisMachine()) return isGone({ host: hostname(), pid: Number(pid), uptime: 0 });
  return Date.now() - lstatSync(file).mtimeMs > SILENCE_MS;
}

/** Removes what killed saves and exports left in the folder. It only takes room, so a refusal stops nothing. */
export async function removeDeadPartials(folder: string): Promise<void> {
  const names = await readdir(folder).catch(() => []);
  await Promise.allSettled(
    names
      .filter((name) => PARTIAL.test(name))
      .map(async (name) => {
        if (isDead(path.join(folder, name))) await rm(path.join(folder, name), { recursive: true });
      }),
  );
}
