import { DuckDBInstance } from '@duckdb/node-api';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { weft, weftResult } from '../../support/cli.ts';
import { MARKUP, writeFilmClub } from '../../support/film-club.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'weft-recommend-'));
const at = (name) => path.join(folder, name);
const project = at('club.weft');
const recommend = (...words) => weftResult('recommend', project, ...words);
const idsOf = ({ items }) => items.map(({ id }) => id);
let explicit, implicit;

beforeAll(async () => {
  explicit = await weft('als', ...writeFilmClub(folder), '--factors', 2, '--project', project);
  implicit = await weft(
    'als',
    project,
    '--implicit',
    '--factors',
    3,
    '--lambda',
    1,
    '--top',
    5,
    '--project',
    project,
  );
}, 60_000);
afterAll(() => rmSync(folder, { recursive: true }));

it('prints both kinds of ALS beside their baselines', () => {
  expect(explicit.stdout).toMatch(
    /Test RMSE.*\nALS +\d\.\d{4}.*\n95% interval.*\nBaseline: biases only +\d.*\nBaseline: training mean +\d/,
  );
  expect(implicit.stdout).toMatch(
    /NDCG@5.*\nImplicit ALS +0\.\d{4}.*\n95% interval.*\nBaseline: most popular +0\.\d{4}/,
  );
});

describe('weft recommend', { timeout: 60_000 }, () => {
  it('asks the latest model, or the one named', async () => {
    const latest = await recommend('--for', 'u0');
    expect(latest).toMatchObject({ run: 'Implicit ALS 1', user: { name: 'Ann Lee' } });
    expect(latest).not.toHaveProperty('fallback');
    expect(latest.items).toEqual(
      Array(10).fill(expect.objectContaining({ id: expect.any(String), score: expect.any(Number) })),
    );
    expect(idsOf(latest).slice(0, 4).sort()).toEqual(['s10', 's11', 's8', 's9']);
    const { stdout } = await weft(
      'recommend',
      project,
      '--for',
      'Ann Lee',
      '--run',
      'ALS 1',
      '--top',
      99,
      '--explain',
    );
    expect(stdout).toMatch(/^For user Ann Lee \(u0\), by ALS 1\n.*Because of\n(.*\n){28}$/);
    expect(stdout).toContain(MARKUP);
  });

  it('labels the popular items as a fallback', async () => {
    const { status, stdout, stderr } = await weft(
      'recommend',
      project,
      '--for',
      'nobody',
      '--top',
      2,
      '--json',
    );
    expect([status, JSON.parse(stdout).result.fallback]).toEqual([0, 'unknown-user']);
    expect(stderr).toContain('Fallback: the most popular items');
  });

  it('restricts a new user’s list, and finds similar items', async () => {
    writeFileSync(at('deny.txt'), 'c11\n');
    const rules = [
      '--where',
      'genres = Western | Romance',
      '--where',
      'genres!=Romance',
      '--where',
      'year>=1998',
    ];
    const listed = await recommend(
      '--rate',
      'c8=5',
      '--rate',
      '=1+1=1',
      ...rules,
      '--deny',
      at('deny.txt'),
      '--deny-item',
      'c10',
    );
    expect(idsOf(listed)).toEqual(['c9']);
    expect(idsOf(await recommend('--similar', 'Amélie 2, The')).join('')).toMatch(/^(a\d+){10}$/);
  });

  it('writes every list to Parquet, with the scores that the same pairs are given', async () => {
    expect(await recommend('--all', '--top', 3, '--out', at('all.parquet'))).toMatchObject({ rows: 270 });
    const instance = await DuckDBInstance.create();
    const reader = await (
      await instance.connect()
    ).runAndReadAll('SELECT * FROM read_parquet($1)', [at('all.parquet')]);
    const written = reader.getRowObjectsJS();
    instance.closeSync();
    const { pairs, coldRows } = await recommend('--pairs', at('all.parquet'));
    expect([pairs.length, coldRows]).toEqual([270, 0]);
    expect(pairs).toMatchObject(
      written.map(({ user, item, score, fallback }) => ({
        user,
        item,
        score: expect.closeTo(fallback ? 0 : score, fallback ? 2 : 4),
      })),
    );
    expect(written.filter(({ fallback }) => fallback).length).toBeLessThan(10);
  });

  it.each([
    [[], /Give one of --for/],
    [['--for', 'u0', '--out', 'x.csv'], /--out has no meaning with --for/],
    [['--for', 'u0', '--top', 0], /--top needs a whole number/],
    [['--for', 'u0', '--where', 'year>old'], /year holds numbers, and "old" is not one/],
    [['--rate', 'c1'], /--rate needs ITEM=VALUE/],
    [['--all'], /--all needs --out/],
    [['--pairs', at('absent.csv')], /absent\.csv/],
  ])('refuses %j', async (words, message) => {
    expect(await weft('recommend', project, ...words)).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });

  it('does not take a name that two users share for a stranger’s', async () => {
    writeFileSync(at('twins.csv'), 'user,name\nu1,Sam\nu2,Sam\n');
    const twins = at('twins.weft');
    await weftResult('als', at('ratings.csv'), '--user-table', at('twins.csv'), '--project', twins);
    expect(await weft('recommend', twins, '--for', 'Sam')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Several users are called "Sam". Give an id, such as "u1" or "u2"'),
    });
  });

  it('says when a project has no model', async () => {
    await weftResult('inspect', at('ratings.csv'), '--as', 'ratings', '--project', at('bare.weft'));
    expect(await weft('recommend', at('bare.weft'), '--for', 'u0')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no trained model'),
    });
  });

  it('asks a refit, once there is one', async () => {
    copyFileSync(project, at('refit.weft'));
    expect(await weftResult('refit', at('refit.weft'), '--run', 'ALS 1')).toMatchObject({ testRows: 0 });
    expect(await weftResult('recommend', at('refit.weft'), '--for', 'u0')).toMatchObject({
      run: 'ALS 1 refit',
      user: { ratings: 8 },
    });
    await weftResult('export', at('refit.weft'), '--what', 'recommendations', '--out', at('lists.csv'));
    expect(await recommend('--pairs', at('lists.csv'), '--out', at('scores.csv'))).toMatchObject({
      rows: 900,
    });
  });
});

describe('weft evaluate and weft compare', { timeout: 60_000 }, () => {
  it('find a model’s own lists, made again from its exported split, the same as the model', async () => {
    const [study, train, test, lists] = ['study.weft', 'train.csv', 'test.xlsx', 'lists.parquet'].map(at);
    copyFileSync(project, study);
    await weftResult('export', study, '--what', 'train-rows', '--out', train);
    await weftResult('export', study, '--what', 'test-rows', '--out', test);
    const given = [train, '--test', test, '--top', 5, '--project', study];
    const { ndcg } = await weftResult('als', '--implicit', '--factors', 3, ...given);
    await weftResult('recommend', study, '--all', '--out', lists);
    expect((await weftResult('evaluate', ...given, '--lists', lists)).ndcg).toBeCloseTo(ndcg, 9);
    expect(await weftResult('compare', study, '--runs', 'Outside lists 1, Implicit ALS 2')).toMatchObject({
      metric: 'ndcg',
      difference: { mean: 0, low: 0, high: 0 },
    });
    const { stdout } = await weft('compare', study, '--runs', 'Outside lists 1,Implicit ALS 1');
    expect(stdout).toMatch(/\nDifference +[+−]0\.\d{4} +[+−]0\.\d{4} to /);
  });

  it('refuse a run from a format-1 project, which has no figures for each user', async () => {
    const { status, stderr } = await weft('compare', 'test/fixtures/version-1.weft', '--runs', 'ALS 1,ALS 1');
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/ALS 1 has no figures for each user.*Run it again/),
    ]);
  });
});
