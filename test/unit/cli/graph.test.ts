import { readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { weft, weftResult } from '../../support/cli.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();

it('ranks, measures and lists the vertices of a project', async () => {
  writeFileSync(at('links.txt'), '007 7\n7 x\nx 007\nx tail\n');
  const project = ['--project', at('p.weft')];
  const ranked = await weftResult(
    'pagerank',
    at('links.txt'),
    '--directed',
    '--from',
    '007',
    '--top',
    2,
    ...project,
  );
  // The walk goes 007, 7, x, and from there back at once or by way of the dangling tail.
  const first = 1 / (1 + 0.85 + 0.85 ** 2 + 0.85 ** 3 / 2);
  expect(ranked.scores).toEqual([
    { id: '007', score: expect.closeTo(first, 8) },
    { id: '7', score: expect.closeTo(0.85 * first, 8) },
  ]);
  const { stdout } = await weft('measures', at('p.weft'), '--out', at('out.csv'), ...project);
  expect(stdout).toMatch(/Transitivity +0\.6000/);
  expect(readFileSync(at('out.csv'), 'utf8')).toContain('\ntail,1,4,1,0,0');
  const flags = [
    '--where',
    'core number >= 2',
    '--sort',
    'PageRank from 007',
    '--ascending',
    '--column',
    'Degree',
  ];
  expect(await weftResult('vertices', at('p.weft'), ...flags, '--top', 2)).toEqual({
    total: 3,
    columns: ['Degree'],
    vertices: [
      { id: 'x', values: [3] },
      { id: '7', values: [2] },
    ],
  });
  expect(await weft('vertices', at('p.weft'), '--sort', 'fame')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no column called "fame". There are: "Degree"'),
  });
});

it('gives every score that --top asks for, though a run records fewer', async () => {
  writeFileSync(at('star.txt'), Array.from({ length: 10_100 }, (_, leaf) => `hub v${leaf}\n`).join(''));
  const { scores } = await weftResult('pagerank', at('star.txt'), '--top', 1_000_000);
  expect([scores.length, scores[0].id]).toEqual([10_101, 'hub']);
  expect(scores.reduce((sum, { score }) => sum + score, 0)).toBeCloseTo(1, 10);
});
