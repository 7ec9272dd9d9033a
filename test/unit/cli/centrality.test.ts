import { writeFileSync } from 'node:fs';
import { beforeEach, expect, it } from 'vitest';
import { weft, weftResult } from '../../support/cli.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();
const payments = () => at('payments.csv');

beforeEach(() => {
  const rows = ['ann,bob,0.1', 'bob,007,0.2', 'ann,007,0.3', 'ann,007,5', '007,dee,12.5', 'dee,dee,1'];
  writeFileSync(payments(), `sender,receiver,amount\n${rows.join('\n')}\n`);
});

it('finds the brokers along the arcs, by hops, by lengths and by strengths', async () => {
  const scoresOf = async (...flags) =>
    (await weftResult('centrality', payments(), '--top', 2, ...flags)).scores;
  expect((await scoresOf('--measure', 'betweenness'))[0]).toEqual({ id: '007', score: 2 });
  expect((await scoresOf('--weighted'))[1]).toEqual({ id: 'bob', score: 1 });
  expect((await scoresOf('--weighted', '--weights-are', 'strengths'))[1].score).toBe(0);
  const { stdout } = await weft('centrality', payments(), '--measure', 'hits');
  expect(stdout).toMatch(/Authority\n007 +1\.000[^]*Hub score\nann +1\.000/);
});

it('lists the shortest paths, and says when there is none', async () => {
  const ends = ['--from', 'ann', '--to', 'dee'];
  expect(await weftResult('path', payments(), ...ends)).toMatchObject({
    length: 2,
    paths: [['ann', '007', 'dee']],
  });
  expect(await weftResult('path', payments(), ...ends, '--weighted')).toMatchObject({
    length: 12.8,
    count: 2,
  });
  const back = ['path', payments(), '--from', 'dee', '--to', 'ann'];
  expect(await weft(...back)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('No path'),
    stderr: expect.stringContaining('if direction is ignored'),
  });
  expect((await weft(...back, '--no-directed')).stdout).toContain('dee – 007 – ann');
  expect(await weft('path', payments(), '--from', 'ann', '--to', 'eve')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no vertex with the id "eve"'),
  });
});

it('adds up the amounts in and out of each vertex, as they were written', async () => {
  const columns = ['Total in', 'Total out', 'Total weight'].flatMap((title) => ['--column', title]);
  const { vertices } = await weftResult('vertices', payments(), ...columns, '--sort', 'Total in');
  expect(vertices.map(({ id, values }) => [id, ...values])).toEqual([
    ['dee', 13.5, 1, 13.5],
    ['007', 5.5, 12.5, 18],
    ['bob', 0.1, 0.2, 0.3],
    ['ann', 0, 5.4, 5.4],
  ]);
  writeFileSync(at('large.csv'), 'from,to,amount\na,b,123456789.01\na,c,0.02\na,d,-123456789\n');
  const large = await weftResult('vertices', at('large.csv'), '--column', 'Total out', '--top', 1);
  expect(large.vertices[0].values).toEqual([0.03]);
});
