// Opens the window on the samples, or on the files named. Without a window, analyses the samples in the terminal.
import './build.ts';
import path from 'node:path';
import { findElectron, hasDisplay, root, run } from './tools.ts';

/** A failure sooner than this means that no window opened. */
const STARTING_MS = 5000;

/** Returns why not, if the window cannot be opened. */
function openWindow(): string | undefined {
  if (!hasDisplay()) return 'There is no display';
  console.log('Opening the window. Electron is downloaded the first time.');
  const electron = findElectron();
  if ('problem' in electron) return electron.problem;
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
  return 'Electron stopped as it started, for the reason above';
}

const problem = openWindow();
if (problem) {
  console.log(`\n${problem}, so the window cannot open. Here are the samples in the terminal instead.`);
  const { analyseSamples } = await import('./terminal-samples.ts');
  if (!(await analyseSamples())) process.exitCode = 1;
}
