import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { packageRoot } from '../../electron/system/package-root.ts';
import { useTemporaryFolder } from '../support/temporary-folder.ts';

const at = useTemporaryFolder();

/** Runs the script in an unpacked app, with a `sudo` that only prints its command and its input. */
function allowIn(folder) {
  mkdirSync(at(folder));
  writeFileSync(at(folder, 'weft-app'), '');
  writeFileSync(at('sudo'), '#!/bin/sh\necho "sudo $*"\ncat', { mode: 0o755 });
  copyFileSync(path.join(packageRoot, 'resources/linux/allow-sandbox.sh'), at(folder, 'allow.sh'));
  const env = { PATH: `${at()}:${process.env.PATH}` };
  return spawnSync('sh', [at(folder, 'allow.sh')], { env, encoding: 'utf8' });
}

it.runIf(process.platform === 'linux')('the AppArmor profile names one program, and never a pattern', () => {
  const { status, stdout } = allowIn('my apps');
  expect(status).toBe(0);
  expect(stdout).toContain(`"${at('my apps', 'weft-app')}" flags=(unconfined) {\n  userns,\n}`);
  expect(stdout).toMatch(/sudo tee (\/etc\/apparmor.d\/weft-\d+)\n.*sudo apparmor_parser --replace \1\n/s);
  for (const folder of ['a*', 'a"b', 'a\nb', '{a,b}', '[a]'])
    expect(allowIn(folder)).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/pattern/),
    });
});
