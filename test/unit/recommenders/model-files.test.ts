import fc from 'fast-check';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { overview, search } from '../../../electron/analyses/recommenders/questions/lookup.ts';
import {
  recommend,
  recommendToNewUser,
} from '../../../electron/analyses/recommenders/questions/recommend.ts';
import { CancelFlag } from '../../../electron/common/cancel-flag.ts';
import { planRefit } from '../../../electron/analyses/recommenders/refit.ts';
import { importFile } from '../../../electron/engine/import/import-file.ts';
import { readItemList } from '../../../electron/engine/runs/model/item-list-file.ts';
import { scorePairsFile } from '../../../electron/engine/export/pairs-file.ts';
import { modelCalls } from '../../../electron/engine/api/calls/model.ts';
import { askModel } from '../../support/ask-model.ts';
import { films, FORMULA, writeFilmClub } from '../../support/film-club.ts';
import { dataFile, describeWithData } from '../../support/real-data.ts';
import { Sandbox } from '../../support/sandbox.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'weft-model-'));
const sandbox = new Sandbox();
let dataset, run;
const ask = (question, input) => askModel(sandbox, run, question, input);
const idsOf = (found) => found.map(({ id }) => id);

function write(name, text) {
  writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

async function load(file, ...sideFiles) {
  const options = { kind: 'ratings', sideTables: sideFiles.map((side) => ({ file: side })) };
  const monitor = { cancel: new CancelFlag(), report() {} };
  return sandbox.project.addDataset(
    await importFile({ file, options, workingFolder: sandbox.project.folder }, monitor),
  );
}

beforeAll(async () => {
  dataset = await load(...writeFilmClub(folder).filter((word) => !word.startsWith('--')));
  run = await sandbox.run(dataset, 'implicit-als', { factors: 3, lambda: 1, testFraction: 0 });
});
afterAll(() => {
  sandbox.close();
  rmSync(folder, { recursive: true });
});

describe('search', () => {
  const find = async (text, side = 'items', limit = 3) => idsOf(await ask(search, { side, text, limit }));

  it('ignores case, accents and the order of words, and puts whole matches first', async () => {
    expect(await find('the AMELIE 7')).toEqual(['a7']);
    expect(await find('lee', 'users')).toEqual(['u0']);
    expect((await find('u1', 'users'))[0]).toBe('u1');
    expect((await find('member 2', 'users'))[0]).toBe('u2');
    expect(await find(FORMULA)).toEqual(['s10']);
    expect(await find('.*')).toEqual([]);
  });

  it('offers the most rated before anything is typed', async () => {
    const counts = (await ask(search, { side: 'items', text: ' ', limit: 100 })).map(
      ({ ratings }) => ratings,
    );
    expect([counts.length, counts]).toEqual([36, counts.toSorted((a, b) => b - a)]);
  });
});

describe('restrictions', () => {
  it('are offered for the attributes that group items, with each of several values apart', async () => {
    const { facets, scale } = await ask(overview);
    expect(facets).toMatchObject([
      { name: 'genres', multiValued: true },
      { name: 'year', least: 1990, most: 2001 },
    ]);
    expect(facets[0].values[0]).toEqual({ value: 'Action', items: 24 });
    expect(scale).toEqual({ least: 3, most: 5, median: 4, step: 1 });
  });

  it('take out of the full list just what fails them', async () => {
    const whole = idsOf((await ask(recommend, { user: 'Ann Lee', top: 100 })).items);
    const someFilms = fc.option(fc.subarray(idsOf(films)), { nil: undefined });
    const genres = fc.subarray(['Action', 'Sci-Fi', 'Western', 'Romance'], { minLength: 1 });
    const year = fc.integer({ min: 1989, max: 2002 });
    const property = fc.asyncProperty(
      genres,
      fc.boolean(),
      year,
      someFilms,
      someFilms,
      async (values, exclude, least, allow, deny) => {
        const where = [`genres${exclude ? '!=' : '='}${values.join('|')}`, `year>${least - 1}`];
        const passing = films.filter(
          (film) =>
            film.genres.split('|').some((genre) => values.includes(genre)) !== exclude &&
            film.year >= least &&
            (allow?.includes(film.id) ?? true) &&
            !deny?.includes(film.id),
        );
        const { items } = await ask(recommend, { user: 'u0', top: 5, restriction: { where, allow, deny } });
        expect(idsOf(items)).toEqual(whole.filter((id) => idsOf(passing).includes(id)).slice(0, 5));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it.each([
    [{ where: ['colour=red'] }, /no column called "colour".*genres/],
    [{ where: ['genres!=Horor'] }, /No item has "Horor".*Western/],
    [{ where: ['genres>=3'] }, /holds text/],
    [{ where: ['year=old'] }, /holds numbers/],
    [{ deny: ['Cowboy 3'] }, /not the id or the name.*"Cowboy 3, The" \(id c3\)/],
  ])('refuse %j', async (restriction, message) => {
    await expect(ask(recommend, { user: 'u0', top: 5, restriction })).rejects.toThrow(message);
  });

  it.each([
    ['ids', 'c1\r\n\r\n# seen\r\nc2\r\n'],
    ['a header', 'item\nc1\nc2\nc1'],
    ['names with commas', 'Cowboy 1, The\nCowboy 2, The\n'],
    ['quoted names', 'title\n"Cowboy 1, The"\n"Cowboy 2, The"\n'],
    ['a table', 'replaced by;movieId;why\ns1;c1;old\ns2;c2;old\n'],
    ['JSON lines', '{"sku":"c1"}\n{"sku":"c2"}\n'],
  ])('read a list of %s', async (_, text) => {
    expect(await ask(readItemList, { file: write('list.txt', text) })).toEqual({
      file: 'list.txt',
      ids: ['c1', 'c2'],
      notices: [],
    });
  });

  it('report the rows of a list that name nothing, and refuse a list of only those', async () => {
    const { notices } = await ask(readItemList, { file: write('list.txt', 'c1\nzz\n') });
    expect(notices).toEqual([expect.stringMatching(/1 row skipped \(line 2\).*"zz"/)]);
    await expect(ask(readItemList, { file: write('list.txt', 'yy\nzz\n') })).rejects.toThrow(/names no item/);
  });
});

it('refuses a negative count from a new user', async () => {
  await expect(ask(recommendToNewUser, { ratings: [{ item: 'c1', value: -2 }], top: 1 })).rejects.toThrow(
    /0 or more/,
  );
});

describe('a file of pairs', () => {
  const score = (text, out) =>
    ask(scorePairsFile, { source: { file: write('pairs.csv', text), options: {} }, keep: 2, out });

  it('keeps its order, its repeats and rows without a rating', async () => {
    const file = path.join(folder, 'scores.csv');
    const answer = await score('user,item,rating\nu0,s10,\n@x,c1,4\nu1,,2\nu0,s10,NaN\n', { file });
    expect(answer).toMatchObject({ rows: 3, coldRows: 1, pairs: [{ itemName: FORMULA }, { cold: 'user' }] });
    expect(answer.notices).toEqual([
      expect.stringContaining('"user" is the user'),
      expect.stringContaining('line 4'),
      expect.stringContaining('apostrophe'),
    ]);
    const known = expect.stringMatching(/^u0,s10,0\.\d+,,Ann Lee,'=1\+1$/);
    const header = 'user,item,score,cold,user_name,item_name';
    expect(readFileSync(file, 'utf8').split('\n')).toEqual([
      header,
      known,
      `'@x,c1,0,user,'@x,"Cowboy 1, The"`,
      known,
      '',
    ]);
  });

  it('warns when the columns seem swapped', async () => {
    expect((await score('user,item\ns1,u0\n')).notices).toContainEqual(
      expect.stringContaining('which column'),
    );
  });
});

it('leaves no file when the export of every list is cancelled', async () => {
  const rows = Array.from({ length: 12_000 }, (_, at) => [at, at % 100, 1 + (at % 5)]);
  const { id: runId } = await sandbox.run(sandbox.addRatings(rows), 'als', { factors: 2, iterations: 1 });
  const cancel = new CancelFlag();
  const fractions = [];
  const report = ({ fraction }) => fraction && fractions.push(fraction) && cancel.cancel();
  const out = { file: path.join(folder, 'lists.csv') };
  const input = { project: sandbox.project.snapshot(), runId, top: 100, out, choice: sandbox.choice };
  await expect(
    modelCalls.writeTopLists.worker.work(input, {
      workspace: sandbox.workspace,
      monitor: { cancel, report },
    }),
  ).rejects.toMatchObject({ code: 'cancelled' });
  expect(fractions).toEqual([expect.closeTo(0.437, 2)]);
  expect([existsSync(out.file), readdirSync(folder).filter((name) => name.includes('lists'))]).toEqual([
    false,
    [],
  ]);
});

describe('a refit', () => {
  const refit = (earlier) => {
    const plan = planRefit(earlier, sandbox.project.contents);
    return sandbox.run(dataset, 'als', plan.parameters).then(({ result }) => ({ ...plan, result }));
  };

  it('holds nothing out, and stops where early stopping did', async () => {
    const earlier = await sandbox.run(dataset, 'als', {
      split: 'folds',
      earlyStopping: true,
      iterations: 200,
      lambda: 0.01,
    });
    const { result, addedRows } = await refit(earlier);
    expect(earlier.result.history.length).toBeGreaterThan(earlier.result.keptIteration);
    expect(result).toMatchObject({ trainRows: dataset.rows, testRows: 0, validationRows: 0 });
    expect([result.history.length, addedRows]).toEqual([
      earlier.result.keptIteration,
      dataset.rows - earlier.result.trainRows,
    ]);
  });

  it('says that a test dataset is not included', async () => {
    const testDataset = sandbox.addRatings(
      [
        ['u0', 'c1', 3],
        ['u0', 'c2', 3],
      ],
      { name: 'later' },
    ).id;
    const { result, description } = await refit(
      await sandbox.run(dataset, 'als', { testDataset, validationFraction: 0.2, iterations: 1 }),
    );
    expect(result).toMatchObject({ trainRows: dataset.rows, testRows: 0 });
    expect(description).toContain('The 2 rows of its test dataset (later) are not included');
  });
});

describeWithData('on lastfm-2k', () => {
  it('offers metal to a new listener of metal, and no address as a category', async () => {
    const plays = await load(
      ...['user_artists.dat', 'artists.dat'].map((name) => dataFile(`ratings/lastfm-2k/${name}`)),
    );
    const trained = await sandbox.run(plays, 'implicit-als', { factors: 32, iterations: 5, testFraction: 0 });
    const ratings = ['Metallica', 'Megadeth', 'Slayer'].map((item) => ({ item, value: 500 }));
    const { items } = await askModel(sandbox, trained, recommendToNewUser, { ratings, top: 5 });
    expect(items.map(({ name }) => name)).toContain('Iron Maiden');
    expect((await askModel(sandbox, trained, overview)).facets).toEqual([]);
  }, 60_000);
});
