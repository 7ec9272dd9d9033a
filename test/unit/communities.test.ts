import { readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { weft, weftResult } from '../support/cli.ts';
import { range } from '../support/references/counting.ts';
import { useTemporaryFolder } from '../support/temporary-folder.ts';

const at = useTemporaryFolder();

it('marks communities by an amount, writes them, and keeps one with its rows and attributes', async () => {
  // Four cliques of 20, of which only the first, with a member more, is young. Shoe sizes are alike in all.
  const groupOf = (person) => (person % 80) % 4;
  const pairs = range(81).flatMap((b) =>
    range(b).flatMap((a) => (groupOf(a) === groupOf(b) || b === a + 41 ? `p${a},p${b}` : [])),
  );
  const people = range(81).map(
    (person) => `p${person},${groupOf(person) === 0 ? 20 : 50 + (person % 7)},${38.5 + (person % 5)}`,
  );
  writeFileSync(at('friends.csv'), `source,target\n${pairs.join('\n')}`);
  writeFileSync(at('people.csv'), `id,age,shoe\n${people.join('\n')}`);
  const words = ['communities', at('friends.csv'), '--nodes', at('people.csv'), '--backend', 'cpu'];

  const { largest, dataset } = await weftResult(
    ...words,
    '--out',
    at('out.csv'),
    '--keep',
    1,
    '--project',
    at('p.weft'),
  );
  expect(largest.map(({ marks }) => marks)).toEqual([
    [{ attribute: 'age', inside: 20, overall: expect.closeTo(44.4, 0) }],
    [],
    [],
    [],
  ]);
  expect(readFileSync(at('out.csv'), 'utf8')).toMatch(/id,Community\r?\n(.*\r?\n)*p80,1\b/);
  const kept = await weftResult(
    'vertices',
    at('p.weft'),
    '--dataset',
    dataset,
    '--where',
    'age = 20',
    '--where',
    'degree = 20',
  );
  expect(kept.total).toBe(21);

  expect((await weft(...words, '--keep', 1)).stderr).toContain('needs --project');
  expect((await weft(...words, '--keep', 9, '--project', at('q.weft'))).stderr).toContain(
    'numbered from 1 to 4',
  );
});
