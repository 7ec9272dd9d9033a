// Builds, runs every test that can run here, and names those that cannot. In CI, a skip needs one of the excuses.
// With --soak it runs the tests that are too long for CI instead.
import './build.ts';
import { existsSync, globSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { JSONReport, JSONReportSuite } from '@playwright/test/reporter';
import type { JsonTestResults } from 'vitest/node';
import { excuses } from './excuses.ts';
import { findElectron, hasDisplay, isInstalled, root, run } from './tools.ts';

const VITEST = ['node_modules/vitest/vitest.mjs', 'run'];
const PLAYWRIGHT = ['node_modules/@playwright/test/cli.js', 'test'];
const REPORT = path.join(root, 'out', 'test-report.json');

const isSoak = process.argv.includes('--soak');
if (isSoak) process.env.WEFT_SOAK = '1';

interface Verdict {
  passed: boolean;
  skipped: string[];
}

/** `command` leaves its JSON in REPORT. */
function verdictOf(command: [string, ...string[]], skippedIn: (report: never) => string[]): Verdict {
  rmSync(REPORT, { force: true });
  const passed = run(...command);
  if (!existsSync(REPORT)) return { passed: false, skipped: [] };
  return { passed, skipped: skippedIn(JSON.parse(readFileSync(REPORT, 'utf8')) as never) };
}

function testEngine(): Verdict {
  const soakFiles = (): string[] =>
    globSync('test/{unit,conformance}/**/*.test.ts').filter((file) =>
      /soak/i.test(readFileSync(file, 'utf8')),
    );
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${REPORT}`];
  return verdictOf(
    [process.execPath, ...VITEST, ...reporters, ...(isSoak ? soakFiles() : [])],
    ({ testResults }: JsonTestResults) =>
      testResults
        .flatMap(({ assertionResults }) => assertionResults)
        .filter(({ status }) => status !== 'passed' && status !== 'failed')
        .map(({ fullName }) => fullName),
  );
}

function whyNoWindow(virtualDisplay: boolean): string | undefined {
  if (!hasDisplay() && !virtualDisplay) return 'There is no display, and xvfb-run is not installed';
  const electron = findElectron();
  return 'problem' in electron ? electron.problem : undefined;
}

function skippedWindowTests({ specs, suites = [] }: JSONReportSuite): string[] {
  const own = specs.flatMap(({ title, tests }) =>
    tests
      .filter(({ status }) => status === 'skipped')
      .map(({ annotations }) => `${title}: ${annotations.find(({ type }) => type === 'skip')?.description}`),
  );
  return [...own, ...suites.flatMap(skippedWindowTests)];
}

function testWindow(): Verdict {
  const playwright = [...PLAYWRIGHT, ...(isSoak ? ['--grep=@soak'] : [])];
  const virtualDisplay = process.platform === 'linux' && isInstalled('xvfb-run', '--help');
  const problem = whyNoWindow(virtualDisplay);
  if (problem) {
    console.log(`\n${problem}, so these tests of the window are skipped.`);
    return {
      passed: run(process.execPath, ...playwright, '--list'),
      skipped: [`The window tests listed above (${problem})`],
    };
  }
  delete process.env.ELECTRON_RUN_AS_NODE;
  process.env.PLAYWRIGHT_JSON_OUTPUT_FILE = REPORT;
  const command: [string, ...string[]] = [process.execPath, ...playwright, '--reporter=list,json'];
  return verdictOf(
    virtualDisplay ? ['xvfb-run', '-a', '-s', '-screen 0 1440x900x24', ...command] : command,
    ({ suites }: JSONReport) => suites.flatMap(skippedWindowTests),
  );
}

const verdicts = [testEngine(), testWindow()];
const skipped = verdicts.flatMap((verdict) => verdict.skipped);
const excuseFor = (name: string): string | undefined =>
  Object.values(excuses).find((excuse) => name.includes(excuse));
for (const excuse of new Set(skipped.map(excuseFor))) {
  console.log(`\nSkipped (${excuse ?? 'other reasons'}):`);
  for (const name of skipped) if (excuseFor(name) === excuse) console.log(`  - ${name}`);
}

const unexcused = process.env.CI && !skipped.every(excuseFor);
if (unexcused) console.error('\nIn CI, no test may be skipped for other reasons.');
const passed = !unexcused && verdicts.every((verdict) => verdict.passed);
console.log(passed ? '\nEvery test that ran passed.' : '\nThe tests failed.');
process.exitCode = passed ? 0 : 1;
