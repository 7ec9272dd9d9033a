import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { startWeft, weft, weftResult } from '../../support/cli.ts';
import { writeFilmClub } from '../../support/film-club.ts';
import { manyRatings } from '../../support/many-ratings.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();

it('takes the goal that the values suggest, prints the board, and leaves the winner as the latest model', async () => {
  const project = at('club.weft');
  const { stdout, stderr } = await weft('best', ...writeFilmClub(at('')), '--project', project);
  expect(stderr).toContain('Taking --goal ratings.');
  expect(stdout).toMatch(/Validation RMSE[^]*Leader[^]*The best is /);

  const found = await weftResult(
    'best',
    project,
    '--top',
    3,
    '--models',
    'popular,item-neighbours',
    '--project',
    project,
  );
  expect(found.leaderboard.at(-1)).toMatchObject({
    name: 'Most popular',
    difference: { mean: expect.any(Number), low: expect.any(Number), high: expect.any(Number) },
  });
  expect(found.ndcg).toBeGreaterThan(found.baselines.popular.ndcg);
  const { items } = await weftResult('recommend', project, '--for', 'Ann Lee', '--top', 3);
  expect(items.map(({ id }) => id[0])).toEqual(['s', 's', 's']);
});

it.each([
  ['SIGINT', 130, ['done', 'done']],
  ['SIGKILL', null, ['done']],
])('goes on after %s without making its tries again', async (signal, status, statuses) => {
  const [data, project, working] = [at('many.csv'), at(`${signal}.weft`), at(signal)];
  writeFileSync(data, manyRatings());
  mkdirSync(working);
  const options = { env: { ...process.env, TMPDIR: working } };
  // A clock that runs fast brings the first checkpoint forward to the first try.
  writeFileSync(
    at('clock.cjs'),
    'const now = performance.now.bind(performance); performance.now = () => 100 * now();',
  );
  const search = ['--models', 'popular,item-neighbours,implicit-als', '--budget', '9d', '--backend', 'cpu'];
  const { child, ended } = startWeft(['best', data, ...search, '--project', project, '--json'], {
    env: { ...options.env, NODE_OPTIONS: `--require ${JSON.stringify(at('clock.cjs'))}` },
  });
  onTestFinished(() => child.kill('SIGKILL'));
  const hasCheckpoint = () => {
    try {
      return readdirSync(working, { recursive: true }).some((name) => name.endsWith('latest.json'));
    } catch {
      return false;
    }
  };
  await vi.waitUntil(hasCheckpoint, { timeout: 100_000, interval: 10 });
  child.kill(signal);
  const stopped = await ended;
  expect(stopped.status).toBe(status);
  if (stopped.stdout) {
    expect(stopped.stderr).toContain(`To go on searching: weft resume ${project}`);
    expect((await weftResult('recommend', project, '--for', 'u1')).items).toHaveLength(10);
  }

  const { result } = JSON.parse((await startWeft(['resume', project, '--json'], options).ended).stdout);
  const earlier = stopped.stdout ? JSON.parse(stopped.stdout).result.tries : [];
  expect([result.search.end, result.tries.slice(0, earlier.length)]).toEqual(['settled', earlier]);
  expect((await weftResult('show', project)).runs.map((run) => run.status)).toEqual(statuses);
});
