import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { describeOnWebGpu } from '../../support/backends.ts';
import { startWeft, weft, weftResult } from '../../support/cli.ts';
import { seeded } from '../../support/seeded.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();

function write(name, text) {
  writeFileSync(at(name), text);
  return at(name);
}

const twoTriangles = () => write('graph.txt', 'a b\nb c\nc a\nc d\nd a\n');

describeOnWebGpu('the command', () => {
  it('trains to the CPU’s error', async () => {
    const random = seeded(1);
    const lines = Array.from(
      { length: 600 },
      (_, row) => `u${row % 30},i${Math.floor(row / 30)},${1 + 4 * random()}`,
    );
    const words = ['als', write('ratings.csv', `user,item,rating\n${lines.join('\n')}\n`), '--factors', 4];
    const { status, stdout } = await weft(...words, '--backend', 'webgpu', '--json');
    const { backend, result } = JSON.parse(stdout);
    expect([status, backend]).toEqual([0, 'webgpu']);
    expect(result.testRmse).toBeCloseTo((await weftResult(...words, '--backend', 'cpu')).testRmse, 3);
  });

  it('says what it left to the CPU, and passes on none of Dawn’s own warnings', async () => {
    const { status, stderr } = await weft('cliques', twoTriangles(), '--size', 3, '--backend', 'webgpu');
    expect(status).toBe(0);
    expect(stderr).toMatch(/through WebGPU\. Left to the CPU: ordering the vertices/);
    expect(stderr).not.toMatch(/Warning/);
  });
});

it('says that the optional package is missing, and never falls back from a named backend', async () => {
  write(
    'hide.mjs',
    `export const resolve = (name, context, next) => next(name === 'webgpu' ? 'weft-no-such-package' : name, context);`,
  );
  const hook = write(
    'register.cjs',
    `require('node:module').register('./hide.mjs', require('node:url').pathToFileURL(__filename));`,
  );
  const run = (...words) =>
    startWeft(['cliques', twoTriangles(), ...words], { node: ['--no-warnings', '--require', hook] }).ended;
  const named = await run('--backend', 'webgpu');
  expect([named.status, named.stderr]).toEqual([
    2,
    expect.stringContaining('package "webgpu" is not installed'),
  ]);
  expect((await run()).status).toBe(0);
});
