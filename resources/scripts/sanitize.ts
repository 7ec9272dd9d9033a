// Builds the CPU code under the sanitizers, and runs the tests that reach it. Needs GCC on Linux.
// `npm run test:sanitized -- thread [FILTER…]` runs one build, on the test files that match.
import { execFileSync } from 'node:child_process';
import { globSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { root, run } from './tools.ts';

const builds = {
  address: { sanitizers: 'address,undefined', runtime: 'libasan.so' },
  thread: { sanitizers: 'thread', runtime: 'libtsan.so' },
};
const [only, ...filters] = process.argv.slice(2);

const libraryPath = (name: string): string =>
  execFileSync('g++', [`-print-file-name=${name}`], { encoding: 'utf8' }).trim();

function isClean(name: string, { sanitizers, runtime }: (typeof builds)['address']): boolean {
  const folder = path.join(root, 'out', `native-${name}`);
  const reports = (): string[] => globSync(path.join(folder, 'report.*'));
  const log = `log_path=${path.join(folder, 'report')}`;
  Object.assign(process.env, { WEFT_CUDA: 'off', WEFT_SANITIZE: sanitizers, WEFT_NATIVE_OUT: folder });
  if (!run(process.execPath, 'resources/scripts/build-native.ts')) return false;

  for (const report of reports()) rmSync(report);
  // Node is not instrumented, so its own leaks and races are left out.
  Object.assign(process.env, {
    ASAN_OPTIONS: `${log}:detect_leaks=0:allocator_may_return_null=1`,
    UBSAN_OPTIONS: `${log}:print_stacktrace=1`,
    TSAN_OPTIONS: `${log}:ignore_noninstrumented_modules=1:report_signal_unsafe=0:exitcode=0`,
    WEFT_ADDON: path.join(folder, 'weft.node'),
    WEFT_TEST_BACKENDS: 'cpu',
    WEFT_PRELOAD: `${libraryPath(runtime)} ${libraryPath('libstdc++.so')}`,
  });
  const files =
    filters.length > 0 ? filters : ['test/conformance', 'test/unit/import', 'ratings-split', 'workers'];
  const passed = run(
    process.execPath,
    'node_modules/vitest/vitest.mjs',
    'run',
    '--testTimeout=1200000',
    ...files,
  );
  const ours = reports()
    .map((report) => readFileSync(report, 'utf8'))
    .filter((text) => /weft::|runtime error/.test(text));
  for (const text of ours) console.error(text);
  return passed && ours.length === 0;
}

const chosen = Object.entries(builds).filter(([name]) => !only || name === only);
const failed = chosen.filter(([name, build]) => !isClean(name, build)).map(([name]) => name);
if (chosen.length === 0)
  console.error(`There is no build called "${only}". There are: ${Object.keys(builds).join(', ')}.`);
else console.log(failed.length > 0 ? `Not clean: ${failed.join(', ')}.` : 'Clean.');
process.exitCode = chosen.length === 0 || failed.length > 0 ? 1 : 0;
