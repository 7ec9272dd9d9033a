import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { packageRoot } from '../../../electron/system/package-root.ts';
import { describeOnWebGpu } from '../../support/backends.ts';
import { commandFile, oldestNode, weft, weftResult } from '../../support/cli.ts';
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

  it('names the backend that computed an export', async () => {
    const project = at('study.weft');
    await weftResult('als', write('few.csv', 'a,x,4\nb,y,2\n'), '--test-fraction', 0, '--project', project);
    const words = ['export', project, '--out', at('table.csv'), '--backend', 'webgpu', '--json'];
    const backendOf = async (what) => JSON.parse((await weft(...words, '--what', what)).stdout).backend;
    expect([await backendOf('recommendations'), await backendOf('history')]).toEqual(['webgpu', 'cpu']);
  });

  it('says what it left to the CPU, and passes on none of Dawn’s own warnings', async () => {
    const { status, stderr } = await weft('cliques', twoTriangles(), '--size', 3, '--backend', 'webgpu');
    expect(status).toBe(0);
    expect(stderr).toMatch(/through WebGPU, ignoring direction\. Left to the CPU: ordering the vertices/);
    expect(stderr).not.toMatch(/Warning/);
  });
});

it('works without the optional package, and says that it is missing', () => {
  cpSync(path.dirname(commandFile), at('out/node'), { recursive: true });
  write('package.json', readFileSync(path.join(packageRoot, 'package.json')));
  const env = { WEFT_ADDON: path.join(packageRoot, 'out/native/weft.node'), ...process.env };
  const { result } = JSON.parse(
    execFileSync(oldestNode, [at('out/node/cli.js'), 'devices', '--json'], { env }),
  );
  expect(result.backends.filter(({ name }) => ['webgpu', 'cpu'].includes(name))).toMatchObject([
    { available: false, reason: 'The optional package "webgpu" is not installed' },
    { available: true },
  ]);
});
