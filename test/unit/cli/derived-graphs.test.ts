import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { weft, weftResult } from '../../support/cli.ts';
import { writeFilmClub } from '../../support/film-club.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'weft-graphs-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const club = writeFilmClub(folder);
const [project, edges] = [path.join(folder, 'club.weft'), path.join(folder, 'edges.csv')];
const rowsOf = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => line.split(','));

it('makes graphs of ratings and of a model, and samples them', async () => {
  const ratings = rowsOf(club[0]);
  await weftResult(
    'als',
    ...club,
    '--implicit',
    '--factors',
    3,
    '--lambda',
    1,
    '--backend',
    'cpu',
    '--project',
    project,
  );
  expect(await weftResult('ratings-graph', project, '--project', project)).toMatchObject({
    dataset: 'ratings (graph)',
    vertices: 90 + 36,
    edges: ratings.length,
  });

  const loved = ratings
    .filter(([, item, rating]) => item === 's1' && rating === '5')
    .map(([user]) => `user:${user}`);
  const flags = ['--from', 'item:s1', '--edge-label', 'rating', '--edge-type', 5, '--fan-out', 2];
  const sample = await weftResult('sample', project, ...flags, '--out', edges);
  expect(sample).toMatchObject({
    sampled: true,
    vertices: [{ id: 'item:s1', name: 'Space 1, The', hop: 0 }, {}, {}],
  });
  for (const { source, target, type } of sample.edges)
    expect([loved.includes(source), target, type]).toEqual([true, 'item:s1', '5']);
  expect(
    rowsOf(edges)
      .map(([source]) => source)
      .sort(),
  ).toEqual(sample.edges.map(({ source }) => source).sort());

  const made = await weftResult(
    'similarity-graph',
    project,
    '--neighbours',
    3,
    '--backend',
    'cpu',
    '--out',
    edges,
  );
  expect(rowsOf(edges)).toHaveLength(made.edges);
  // Nobody rates films of two shelves, and an id's first letter is its shelf.
  expect(rowsOf(edges).filter(([source, target]) => source[0] !== target[0])).toEqual([]);
});

it('refuses before any work when the graph would go nowhere', async () => {
  for (const [words, message] of [
    [['ratings-graph', club[0]], '--project or --out'],
    [['ratings-graph', 'unread.csv', '--out', 'nowhere/graph.csv'], 'its folder does not exist'],
    [['sample', club[0], '--from', 'u0', '--out', 'sample.xyz'], '.gexf, .csv or .parquet'],
  ])
    expect(await weft(...words)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
