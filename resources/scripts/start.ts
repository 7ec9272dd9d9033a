// Opens the window on the samples, or on the files named. Without a window, analyses the samples in the terminal.
import './build.ts';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { findElectron, hasDisplay, quotedForShell, root, run } from './tools.ts';

/** A failure sooner than this means that no window opened. */
const STARTING_MS = 5000;

const APPARMOR_RULE = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';

function sandboxRemedy(program: string): string | undefined {
  if (!existsSync(APPARMOR_RULE) || readFileSync(APPARMOR_RULE, 'utf8').trim() !== '1') return undefined;
  const words = [path.join(root, 'resources/linux/allow-sandbox.sh'), program];
  const command = words.map(quotedForShell).join(' ');
  return `This system refuses Chromium's sandbox to a program with no AppArmor profile. If the error above names the sandbox, run this once, and then "npm start" again:\n\n  ${command}\n`;
}

/** Returns why not, if the window cannot be opened. */
function openWindow(): { problem: string; remedy?: string | undefined } | undefined {
  if (!hasDisplay()) return { problem: 'There is no display' };
  console.log('Opening the window. Electron is downloaded the first time.');
  const electron = findElectron();
  if ('problem' in electron) return electron;
  // npm runs scripts in the package's folder, and notes where the user was.
  const given = process.argv
    .slice(2)
    .map((word) => (word.startsWith('-') ? word : path.resolve(process.env.INIT_CWD ?? '', word)));
  // Chromium refuses to start its sandbox as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  // Editors built on Electron set this in their terminals.
  delete process.env.ELECTRON_RUN_AS_NODE;
  const began = performance.now();
  if (run(electron.program, root, '--sample', ...flags, ...given)) return undefined;
  if (performance.now() - began > STARTING_MS) process.exit(1);
  return {
    problem: 'Electron stopped as it started, for the reason above',
    remedy: sandboxRemedy(electron.program),
  };
}

const failure = openWindow();
if (failure?.remedy) {
  console.error(`\n${failure.remedy}`);
  process.exitCode = 1;
} else if (failure) {
  console.log(
    `\n${failure.problem}, so the window cannot open. Here are the samples in the terminal instead.`,
  );
  const { analyseSamples } = await import('./terminal-samples.ts');
  if (!(await analyseSamples())) process.exitCode = 1;
}
