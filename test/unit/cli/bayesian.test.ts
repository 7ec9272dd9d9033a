import { readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { weft, weftResult } from '../../support/cli.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();

it('keeps a catalogue’s unrated films, and scores them by their genres and the years in their titles', async () => {
  const films = Array.from({ length: 60 }, (_, film) => ({ film, isGood: film % 2, year: 1950 + film }));
  const ratings = Array.from({ length: 40 }, (_, user) =>
    films
      .filter(({ film }) => (film + user) % 3 === 0)
      .map(({ film, isGood, year }) => `u${user},f${film},${1 + 2 * isGood + Number(year > 1980)}`),
  );
  const lines = films.map(
    ({ film, isGood, year }) => `f${film},Film ${film} (${year}),${isGood ? 'Noir' : 'Farce'}`,
  );
  const added = ['a,Old Farce (1955),Farce', 'b,New Farce (2005),Farce', 'c,New Noir (2005),Noir'];
  writeFileSync(at('ratings.csv'), ['user,item,rating', ...ratings.flat()].join('\n'));
  writeFileSync(at('films.csv'), ['item,title,genres', ...lines, ...added].join('\n'));
  writeFileSync(at('pairs.csv'), 'user,item\nu0,a\nu0,b\nu0,c\n');

  const data = [at('ratings.csv'), '--catalogue', at('films.csv')];
  const result = await weftResult('bayesian', ...data, '--iterations', 10, '--project', at('p.weft'));
  expect(result.usedAttributes.items).toEqual(['genres', 'year (from the title)']);
  const { stderr } = await weft(
    'recommend',
    at('p.weft'),
    '--pairs',
    at('pairs.csv'),
    '--out',
    at('scores.csv'),
  );
  expect(stderr).not.toMatch(/no pair/);
  const rows = readFileSync(at('scores.csv'), 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(','));
  expect(rows.map(([, , score, cold]) => [Math.round(score), cold])).toEqual([
    [1, 'item'],
    [2, 'item'],
    [4, 'item'],
  ]);
});
