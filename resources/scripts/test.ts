// Builds, runs every test that can run here, and names those that cannot. In CI, only a missing GPU excuses one.
import './build.ts';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { JsonTestResults } from 'vitest/node';
import { findElectron, hasDisplay, isInstalled, root, run } from './tools.ts';

const VITEST = 'node_modules/vitest/vitest.mjs';
const PLAYWRIGHT = ['node_modules/@playwright/test/cli.js', 'test'];
const NO_DEVICE = 'not available here';

interface Verdict {
  passed: boolean;
  skipped: string[];
}

function testEngine(): Verdict {
  const report = path.join(root, 'out', 'vitest.json');
  rmSync(report, { force: true });
  const passed = run(
    process.execPath,
    VITEST,
    'run',
    '--reporter=default',
    '--reporter=json',
    `--outputFile.json=${report}`,
  );
  if (!existsSync(report)) return { passed: false, skipped: [] };
  const { testResults } = JSON.parse(readFileSync(report, 'utf8')) as JsonTestResults;
  const tests = testResults.flatMap(({ assertionResults }) => assertionResults);
  const skipped = tests.filter(({ status }) => status !== 'passed' && status !== 'failed');
  return { passed, skipped: skipped.map(({ fullName }) => fullName) };
}

function whyNoWindow(virtualDisplay: boolean): string | undefined {
  if (!hasDisplay() && !virtualDisplay) return 'There is no display, and xvfb-run is not installed';
  const electron = findElectron();
  return 'problem' in electron ? electron.problem : undefined;
}

function testWindow(): Verdict {
  const virtualDisplay = process.platform === 'linux' && isInstalled('xvfb-run', '--help');
  const problem = whyNoWindow(virtualDisplay);
  if (problem) {
    console.log(`\n${problem}, so these tests of the window are skipped.`);
    return {
      passed: run(process.execPath, ...PLAYWRIGHT, '--list'),
      skipped: [`The window tests listed above (${problem})`],
    };
  }
  delete process.env.ELECTRON_RUN_AS_NODE;
  const passed = virtualDisplay
    ? run('xvfb-run', '-a', '-s', '-screen 0 1440x900x24', process.execPath, ...PLAYWRIGHT)
    : run(process.execPath, ...PLAYWRIGHT);
  return { passed, skipped: [] };
}

const verdicts = [testEngine(), testWindow()];
const skipped = verdicts.flatMap((verdict) => verdict.skipped);
if (skipped.length > 0) console.log(`\nSkipped:\n${skipped.map((name) => `  - ${name}`).join('\n')}`);

const unexcused = process.env.CI && skipped.some((name) => !name.includes(NO_DEVICE));
if (unexcused) console.error('\nIn CI, a test may be skipped only for want of a device.');
const passed = !unexcused && verdicts.every((verdict) => verdict.passed);
console.log(passed ? '\nEvery test that ran passed.' : '\nThe tests failed.');
process.exitCode = passed ? 0 : 1;
