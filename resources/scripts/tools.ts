import { spawnSync } from 'node:child_process';
import path from 'node:path';

export const root: string = path.join(import.meta.dirname, '..', '..');

const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;

/** Whether it succeeded. */
export function run(program: string, ...args: string[]): boolean {
  return spawnSync(program, args, { cwd: root, stdio: 'inherit' }).status === 0;
}

/** Without arguments, this builds the command and the window. */
export const bundle = (...args: string[]): boolean =>
  run(process.execPath, 'node_modules/vite/bin/vite.js', 'build', ...args);

export const quotedForShell = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

export function isInstalled(program: string, flag = '--version'): boolean {
  return spawnSync(program, [flag], { stdio: 'ignore' }).status === 0;
}

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Electron's package downloads the program when it is first asked where that is. */
export function findElectron(): { program: string } | { problem: string } {
  const asked = spawnSync(process.execPath, ['-p', 'require("electron")'], {
    cwd: root,
    encoding: 'utf8',
    timeout: DOWNLOAD_TIMEOUT_MS,
  });
  if (asked.status !== 0) return { problem: 'Electron could not be downloaded' };
  const program = asked.stdout.trim().split('\n').at(-1)!;
  const tried = spawnSync(program, ['-e', '0'], {
    encoding: 'utf8',
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  });
  if (tried.status === 0) return { program };
  return { problem: `Electron cannot start here (${tried.error?.message ?? tried.stderr.trim()})` };
}
