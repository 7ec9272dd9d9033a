import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { expect, it } from 'vitest';
import { packageRoot } from '../../electron/system/package-root.ts';

it('set-up names each missing prerequisite, and goes no further', () => {
  const script = path.join(packageRoot, 'resources/scripts/bootstrap.js');
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, 'build'], {
    env: { PATH: '' },
    encoding: 'utf8',
  });
  expect(stderr).toMatch(/CMake 3.20 or later: \w+/);
  expect(stderr).toMatch(/A C\+\+20 compiler: \w+/);
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
});
