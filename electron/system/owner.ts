import { readFileSync } from 'node:fs';
import { hostname, uptime } from 'node:os';
import { z } from 'zod';
import { readJsonFile } from './json-file.ts';
import { systemCode } from './file-errors.ts';

const ownerSchema = z.object({
  host: z.string(),
  pid: z.int().positive(),
  /** The machine's uptime when this was written. A lower one means that it has restarted since. */
  uptime: z.number(),
  birth: z.string().optional(),
});

/** The process that holds a lock or a working folder. */
export type Owner = z.infer<typeof ownerSchema>;

/** On Linux, what tells a process from a later one with the same number. Absent for one that has exited. */
function birthOf(pid: number): string | undefined {
  try {
    const status = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const fields = status.slice(status.lastIndexOf(')') + 2).split(' ');
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim();
    return fields[0] === 'Z' ? undefined : `${boot} ${fields[19]}`;
  } catch {
    return undefined;
  }
}

export function thisProcess(): Owner {
  return { host: hostname(), pid: process.pid, uptime: uptime(), birth: birthOf(process.pid) };
}

export function readOwner(file: string): Owner | undefined {
  return ownerSchema.safeParse(readJsonFile(file)).data;
}

export function isOnThisMachine(owner: Owner): boolean {
  return owner.host === hostname();
}

/** For a process of this machine. When in doubt, it is taken to be alive. */
export function isGone(owner: Owner): boolean {
  if (owner.birth !== undefined) return birthOf(owner.pid) !== owner.birth;
  if (uptime() < owner.uptime - 1) return true;
  try {
    process.kill(owner.pid, 0);
    return false;
  } catch (error) {
    return systemCode(error) === 'ESRCH';
  }
}
