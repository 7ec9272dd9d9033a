// Builds the CPU code under the sanitizers, and runs the tests that reach it. Needs GCC on Linux.
// `npm run test:sanitized -- thread [FILTER…]` runs one build, on the test files that match.
import { execFileSync } from 'node:child_process';
import { globSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { bundle, root, run } from './tools.ts';

interface Build {
  sanitizers: string;
  runtime: string;
}

const builds: Record<string, Build> = {
  address: { sanitizers: 'address,undefined,float-cast-overflow', runtime: 'libasan.so' },
  thread: { sanitizers: 'thread', runtime: 'libtsan.so' },
};
const NATIVE_TESTS = [
  'test/conformance/',
  ...['engine', 'experiments', 'export', 'graphs', 'import', 'project', 'recommenders'].map(
    (folder) => `test/unit/${folder}/`,
  ),
  ...['communities', 'counting', 'decomposition', 'links', 'memory', 'mining-calls', 'triads'].map(
    (name) => `test/unit/${name}.test.ts`,
  ),
];

const libraryPath = (name: string): string =>
  execFileSync('g++', [`-print-file-name=${name}`], { encoding: 'utf8' }).trim();

function isClean(name: string, { sanitizers, runtime }: Build, files: string[]): boolean {
  const folder = path.join(root, 'out', `native-${name}`);
  Object.assign(process.env, { WEFT_CUDA: 'off', WEFT_SANITIZE: sanitizers, WEFT_NATIVE_OUT: folder });
  if (!run(process.execPath, 'resources/scripts/build-native.ts')) return false;

  const logs = (): string[] => globSync(path.join(folder, 'report.*'));
  for (const file of logs()) rmSync(file);
  const log = `log_path='${path.join(folder, 'report')}'`;
  Object.assign(process.env, {
    // The leak check cannot see the handles that JavaScript holds.
    ASAN_OPTIONS: `${log}:detect_leaks=0`,
    // Beside the address sanitizer, this one writes no log, so it has to fail the test itself.
    UBSAN_OPTIONS: `${log}:print_stacktrace=1:halt_on_error=1`,
    // native/binding/thread_sanitizer.cpp puts the addon's share back.
    TSAN_OPTIONS: `${log}:ignore_interceptors_accesses=1`,
    // Before a fork, DuckDB's allocator locks all its arenas, and the deadlock detector can follow only 64 locks.
    DUCKDB_JE_MALLOC_CONF: 'narenas:1',
    WEFT_ADDON: path.join(folder, 'weft.node'),
    WEFT_TEST_BACKENDS: 'cpu',
    WEFT_PRELOAD: `${libraryPath(runtime)} ${libraryPath('libstdc++.so')}`,
  });
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--testTimeout=1200000', '--hookTimeout=1200000'];
  const passed = run(process.execPath, ...vitest, ...files);
  for (const file of logs()) console.error(readFileSync(file, 'utf8'));
  return passed && logs().length === 0;
}

// Some of the tests run the command.
if (!bundle()) process.exit(1);

const [only, ...filters] = process.argv.slice(2);
const chosen = Object.entries(builds).filter(([name]) => !only || name === only);
const failed = chosen
  .filter(([name, build]) => !isClean(name, build, filters.length > 0 ? filters : NATIVE_TESTS))
  .map(([name]) => name);
if (chosen.length === 0)
  console.error(`There is no build called "${only}". There are: ${Object.keys(builds).join(', ')}.`);
else console.log(failed.length > 0 ? `Not clean: ${failed.join(', ')}.` : 'Clean.');
process.exitCode = chosen.length === 0 || failed.length > 0 ? 1 : 0;
