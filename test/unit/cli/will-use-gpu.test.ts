import { expect, it } from 'vitest';
import { specs } from '../../../electron/analyses/specs.ts';
import { willUseGpu } from '../../../electron/cli/will-use-gpu.ts';

it('wakes the driver for every analysis, and not for a question or for another backend', () => {
  const computing = ['--json sweep a.csv', 'recommend a.weft --all', 'als a.csv --backend cuda'];
  const others = [
    '--version',
    'show a.weft',
    'recommend a.weft --for 1',
    'als -h',
    'als a.csv --backend=cpu',
  ];
  const wanted = [...specs.map(({ name }) => `${name} a.csv`), ...computing];
  expect([...wanted, ...others].filter((line) => willUseGpu(line.split(' ')))).toEqual(wanted);
});
