// `node bootstrap.js NAME` readies a fresh checkout, then runs NAME.ts on the Node that node_modules holds.
// It is plain JavaScript with no dependencies, because it runs before there are any.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const LEAST_NODE = '20.15';
const LEAST_CMAKE = { major: 3, minor: 20 };
const scripts = path.dirname(fileURLToPath(import.meta.url));
const root = path.join(scripts, '..', '..');
const modules = path.join(root, 'node_modules');
const onWindows = process.platform === 'win32';
const toolNode = path.join(modules, 'node', 'bin', onWindows ? 'node.exe' : 'node');

/** @type {(message: string) => never} */
const stop = (message) => {
  console.error(message);
  process.exit(1);
};

/** @type {(program: string) => string | undefined} */
const versionOf = (program) => {
  const { status, stdout } = spawnSync(program, ['--version'], { encoding: 'utf8' });
  return status === 0 ? stdout : undefined;
};

/** @type {(advice: { linux: string, darwin: string, win32: string }) => string} */
const adviceHere = (advice) =>
  onWindows ? advice.win32 : process.platform === 'darwin' ? advice.darwin : advice.linux;

function hasCompiler() {
  if (process.env.CXX) return true;
  if (!onWindows) return ['c++', 'g++', 'clang++'].some(versionOf);
  const finder = path.join(
    process.env['ProgramFiles(x86)'] ?? '',
    'Microsoft Visual Studio',
    'Installer',
    'vswhere.exe',
  );
  return existsSync(finder);
}

function missingPrerequisites() {
  const missing = [];
  if (process.versions.node.localeCompare(LEAST_NODE, 'en', { numeric: true }) < 0) {
    missing.push(`Node ${LEAST_NODE} or later (this is ${process.versions.node}): see https://nodejs.org`);
  }
  const [, major = 0, minor = 0] = (versionOf('cmake')?.match(/(\d+)\.(\d+)/) ?? []).map(Number);
  if ((major - LEAST_CMAKE.major || minor - LEAST_CMAKE.minor) < 0) {
    const how = adviceHere({
      linux: 'sudo apt install cmake',
      darwin: 'brew install cmake',
      win32: 'winget install Kitware.CMake',
    });
    missing.push(
      `CMake ${LEAST_CMAKE.major}.${LEAST_CMAKE.minor} or later${major ? ` (this is ${major}.${minor})` : ''}: ${how}`,
    );
  }
  if (!hasCompiler()) {
    const how = adviceHere({
      linux: 'sudo apt install g++',
      darwin: 'xcode-select --install',
      win32: 'install Visual Studio Build Tools with "Desktop development with C++"',
    });
    missing.push(`A C++20 compiler: ${how}`);
  }
  if (!onWindows && !['make', 'ninja'].some(versionOf)) {
    missing.push(
      `Make or Ninja: ${process.platform === 'darwin' ? 'xcode-select --install' : 'sudo apt install make'}`,
    );
  }
  return missing;
}

/** @type {(lockfile: string) => Record<string, { version?: string, optional?: boolean, devOptional?: boolean }>} */
const packagesIn = (lockfile) =>
  existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {};

function needsInstall() {
  // A linked node_modules belongs to another checkout, and `npm ci` would empty it.
  if (lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) return false;
  const installed = packagesIn(path.join(modules, '.package-lock.json'));
  const stale = Object.entries(packagesIn(path.join(root, 'package-lock.json'))).some(
    ([name, { version, optional, devOptional }]) =>
      name !== '' && !optional && !devOptional && installed[name]?.version !== version,
  );
  return stale || !existsSync(toolNode);
}

// npm prepares a package to pack it or to install it from git, but also at the end of `npm ci`, which only installs.
if (process.env.npm_lifecycle_event === 'prepare' && process.env.npm_command === 'ci') process.exit(0);

const missing = missingPrerequisites();
if (missing.length > 0)
  stop(`Weft needs these installed first:\n${missing.map((line) => `  - ${line}`).join('\n')}`);

if (needsInstall()) {
  console.log('Installing packages…');
  const install = spawnSync('npm ci --include=dev --no-audit --no-fund --loglevel=error', {
    cwd: root,
    stdio: 'inherit',
    shell: true,
  });
  if (install.status !== 0) stop('"npm ci" failed: its reasons are above.');
}
if (!existsSync(toolNode)) {
  stop('The build tools\' own Node was not installed. Allow install scripts, and run "npm rebuild node".');
}

const [name, ...rest] = process.argv.slice(2);
const { status } = spawnSync(toolNode, [path.join(scripts, `${name}.ts`), ...rest], {
  cwd: root,
  stdio: 'inherit',
});
process.exit(status ?? 1);
