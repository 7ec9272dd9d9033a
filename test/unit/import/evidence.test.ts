import { describe, expect, it } from 'vitest';
import { arrangeFiles } from '../../../electron/engine/import/arrange-files.ts';
import { Extremes, loneValue } from '../../../electron/engine/import/tables/evidence/lone-value.ts';
import { profileColumns } from '../../../electron/engine/import/tables/evidence/profile.ts';
import { weighRoles } from '../../../electron/engine/import/tables/evidence/weigh-roles.ts';
import { lines, pairsOf, quietMonitor, useImporter } from '../../support/importing.ts';
import { dataFile, describeWithData } from '../../support/real-data.ts';

const { load, record, refusal, write } = useImporter();

/** A fixed stream of whole numbers below `limit`. */
function numbers(seed = 1) {
  return (limit) => Math.floor(((seed = (seed * 48271) % 2147483647) / 2147483647) * limit);
}

describe('weighing the columns', () => {
  /** The kind and the positions of the roles, or the option that is asked for. */
  function weigh(header, makeRow, given = {}) {
    const next = numbers();
    const rows = Array.from({ length: 400 }, (_, line) => ({ line, cells: makeRow(next, line).map(String) }));
    const names = header ? header.split(',') : rows[0].cells.map(() => '');
    const { kind, from, to, value, time, question } = weighRoles(
      { columns: profileColumns(names, rows), hasNames: !!header },
      given,
    );
    return question
      ? `asks ${question.option}`
      : [kind, ...[from, to, value, time].map((column) => column?.position ?? '-')].join(' ');
  }
  const edge = (next) => ((from) => [from, (from + 1 + next(19)) % 20])(next(20));
  const account = (next) => `acc${next(50)}`;

  it.each([
    [
      'users and items that are both numbered from 0',
      '',
      (next) => [next(20), next(30), 1 + next(5)],
      'ratings 0 1 2 -',
    ],
    [
      'numbered vertices, which never meet themselves',
      '',
      (next, row) => [...edge(next), 1e9 + row],
      'graph 0 1 - 2',
    ],
    [
      'named vertices with a weight',
      '',
      (next) => [account(next), account(next), next(900)],
      'graph 0 1 2 -',
    ],
    [
      "a row's id before the ends",
      '',
      (next, row) => [`T${row}`, account(next), account(next), next(900) / 4],
      'graph 1 2 3 -',
    ],
    [
      'a time before the ends',
      '',
      (next, row) => [1e9 + 20 * row, account(next), account(next)],
      'graph 1 2 - 0',
    ],
    [
      'unknown names',
      'ref,payer,payee,sum',
      (next, row) => [7 * row, account(next), account(next), next(900)],
      'graph 1 2 3 -',
    ],
    [
      'twin names',
      'step,amount,nameOrig,nameDest',
      (next, row) => [1, next(900), `C${row}`, `M${row}`],
      'graph 2 3 1 -',
    ],
    [
      'banks and accounts',
      'from_bank,from_account,to_bank,to_account',
      (next) => [next(9), account(next), next(9), account(next)],
      'asks source',
    ],
    [
      'five values in place of the items',
      '',
      (next) => [next(90), 1 + next(5), 100 + next(200)],
      'asks item',
    ],
    [
      "a row's id before users and items",
      '',
      (next, row) => [`r${row}`, `u${next(40)}`, `i${next(90)}`, next(5)],
      'asks user',
    ],
    [
      'twins that describe the ends',
      'ego,alter,sex1,sex2',
      (next) => [100 + next(90), 100 + next(90), next(2), next(2)],
      'graph 0 1 - -',
      { kind: 'graph' },
    ],
    [
      'a period after the ends',
      'id1,id2,start,end',
      (next) => [account(next), account(next), next(90), next(90)],
      'graph 0 1 - -',
    ],
    ['one row for each user', '', (next, row) => [row, next(300), 1 + next(5), 1e9 + row], 'ratings 0 1 2 3'],
    [
      'a time under an unknown name',
      'user,item,stamp',
      (next, row) => [next(20), next(30), 1e9 + row],
      'ratings 0 1 - 2',
    ],
    [
      'a number that belongs to the item',
      'user,item,Preis',
      (next) => ((item) => [next(20), item, 3 * item])(next(30)),
      'asks value',
    ],
    ...[
      ['prices of items', (next, item) => (1 + 10 * item).toFixed(2), true],
      ['whole prices of items', (next, item) => 1 + (item % 9), true],
      ['prices that vary', (next) => (1 + next(40_000) / 100).toFixed(2), true],
      ['round prices', (next) => `${1 + next(400)}.00`, true],
      ['prices as pandas writes them', (next) => (100 + next(40_000)) / 100, true],
      ['small prices', (next) => (next(9) * next(900)) / 100, true],
      ['prices that end in 99', (next) => `${next(9)}.99`, true],
      ["Jester's scale", (next) => (next(2000) / 100 - 10).toFixed(2), false],
      ['percentages or prices', (next) => (next(10_000) / 100).toFixed(2), true],
      ['small prices', (next) => (1 + next(900) / 100).toFixed(2), true],
      ['shares', (next) => (next(101) / 100).toFixed(2), false],
      ['whole percentages', (next) => next(101), false],
      ['marks out of 20', (next) => (next(81) / 4).toFixed(2), false],
      ['stars with cents', (next) => (1 + next(9) / 2).toFixed(2), false],
      ['play counts', (next) => 1 + next(50) * next(400), false],
      ['hours', (next) => (next(9000) / 10).toFixed(1), false],
      ['weights', (next) => next(9000) / 7, false],
    ].map(([name, cell, asks]) => [
      `${name}, with no header`,
      '',
      (next) => ((item) => [`u${next(60)}`, `i${item}`, cell(next, item)])(next(40)),
      asks ? 'asks value' : 'ratings 0 1 2 -',
    ]),
    [
      'counts of 1, but for a few items that do not recur',
      '',
      (next, row) => [`u${next(60)}`, `i${row < 3 ? 100 + row : next(40)}`, row < 3 ? 2 : 1],
      'ratings 0 1 2 -',
    ],
    ["a classifier's target", 'user,song,target', (next) => [next(20), next(30), next(2)], 'ratings 0 1 2 -'],
  ])('%s', (_, header, makeRow, expected, given?) => expect(weigh(header, makeRow, given)).toBe(expected));

  it.each([
    [[-1, 1, 10], -1],
    [[-9.95, 0, 99, 9.5], 99],
    [[-1, 1], undefined],
    [[-1, 0, 1], undefined],
    [[-5, -1, 5], undefined],
    [[1, 50, 99], undefined],
  ])('finds the lone value of %j', (values, expected) => {
    const extremes = new Extremes();
    extremes.add(Float64Array.from(values));
    expect(loneValue(extremes)?.value).toBe(expected);
  });
});

describe('with no options', () => {
  it.each([
    [
      'tx_id,from_account,to_account,amount / T1,A,B,10.5 / T2,B,C,20.25 / T3,C,A,30.75',
      'A B 10.5, B C 20.25, C A 30.75',
      'a graph, from rows: "from_account" is the source, "to_account" the target, "amount" the weight; directed, as the names of its columns say',
    ],
    [
      '#BioGRID Interaction ID\tEntrez Gene Interactor A\tEntrez Gene Interactor B / 103\t61\t23 / 117\t23\t88 / 183\t88\t61',
      '61 23, 23 88, 88 61',
      '"Entrez Gene Interactor A" is the source',
    ],
    [
      'protein1 protein2 combined_score / P1 P2 900 / P1 P3 100',
      'P1 P2 900, P1 P3 100',
      '"combined_score" the weight',
    ],
    [
      't_dat,customer_id,article_id,price / 2019-03-01,c1,0663,0.05 / 2019-03-02,c2,0541,0.03',
      'c1 0663, c2 0541',
      '"t_dat" the time, with no ratings',
    ],
    [
      '7001,"Game One",play,273.0,0 / 7001,"Game Two",play,8.5,0',
      '7001 Game One 273, 7001 Game Two 8.5',
      'ratings, from rows: column 1 is the user, column 2 the item, column 4 the rating',
    ],
    [
      '(0, 0) (1, 0) {} / (0, 0) (0, 1) {} / (0, 1) (1, 1) {} / (1, 0) (1, 1) {}',
      '(0, 0) (1, 0), (0, 0) (0, 1), (0, 1) (1, 1), (1, 0) (1, 1)',
      'a graph',
    ],
    [
      'Source,Target,Type,Weight / A,B,Undirected,0.5 / A-D,Undirected,0.75',
      'A B 0.5',
      'undirected, as its file says',
    ],
    ['Source,Target,Type,Weight / A,B,Undirected,0.5 / A,D,Undirected', 'A B 0.5, A D 1', 'a graph'],
    [
      '1.000000000000000000e+00 1.200000000000000000e+01 / 1.200000000000000000e+01 0.000000000000000000e+00',
      '1 12, 12 0',
      'a graph',
    ],
    [
      '*Vertices 2 / *Arcs / 1 2 1.5',
      '1 2 1.5',
      'a graph, from Pajek, with weights; directed, as its file says',
    ],
  ])('reads %s', async (text, pairs, reading) => {
    const read = await load(lines(text));
    expect([pairsOf(read), read.record.report.reading]).toEqual([pairs, expect.stringContaining(reading)]);
  });

  it('asks whether −1 means "not rated", wherever in the file it is', async () => {
    const text = lines('user_id,anime_id,rating / 1,20,-1 / 1,24,-1 / 1,79,10 / 2,20,8');
    expect((await refusal(text)).question).toMatchObject({
      option: 'unrated',
      choices: [{ value: -1 }, { value: null }],
    });
    const read = await load(text, { unrated: -1 });
    expect([pairsOf(read), read.findings]).toEqual(['1 79 10, 2 20 8', { unrated: [2, 3] }]);
    expect((await load(text, { unrated: null })).rows).toHaveLength(4);
    expect((await refusal(`${'a,x,4\nb,y,1\n'.repeat(2000)}c,x,99`)).question.option).toBe('unrated');
  });

  it.each([
    [
      '1001,1,2,10.5 / 1002,2,3,20.25 / 1003,3,1,30.75',
      'graph',
      { source: 2 },
      '1 2 10.5, 2 3 20.25, 3 1 30.75',
    ],
    ['edge,a,b / 1,1,2 / 2,2,3 / 3,3,1 / 4,3,4', 'graph', { source: 2 }, '1 2, 2 3, 3 1, 3 4'],
    ['r1,a,x,4 / r2,a,y,2 / r3,b,x,5', 'ratings', { user: 2 }, 'a x 4, a y 2, b x 5'],
    ['a,4,x / a,2,y / b,4,x', 'ratings', { item: 3 }, 'a x 4, a y 2, b x 4'],
    ['0 10 11 12 / 1 11 12 14', 'ratings', { layout: 'lists' }, '0 10, 0 11, 0 12, 1 11, 1 12, 1 14'],
    [
      '1 2 1082040961 / 3 4 1082155839 / 2 1 1082414399 / 4 3 1082414491',
      undefined,
      { kind: 'graph' },
      '1 2, 3 4, 2 1, 4 3',
    ],
  ])('asks about %s, and an answer reads it', async (text, kind, answer, pairs) => {
    const [[option, value]] = Object.entries(answer);
    const { question } = await refusal(lines(text), { kind });
    expect(question).toMatchObject({
      option,
      choices: expect.arrayContaining([expect.objectContaining({ value })]),
    });
    expect(pairsOf(await load(lines(text), { kind, ...answer }))).toBe(pairs);
  });

  it('skips a short row whose weight stands where an id should', async () => {
    expect((await load(lines('a b 0.5 / d 0.75 / b c 1.5 / c a'))).findings).toEqual({
      'too-few-fields': [2],
      'short-row': [4],
    });
  });

  it('gives each row one outcome', async () => {
    const text = `user;item;rating;date\n${'a;x;4;2024-01-31\nx0;i1\n'.repeat(5)}b;"x;bad;2024-01-31\nc;x;3\n`;
    expect((await load(text)).findings).toEqual({
      'missing-value': [3, 5, 7, 9, 11],
      'bad-value': [12],
      'short-row': [13],
      'repeated-pair': [4, 6, 8, 10],
    });
  });

  it('is not misled by a sorted file whose first user fills the sample', async () => {
    const next = numbers();
    const user = (id, count) =>
      Array.from({ length: count }, (_, at) => `${id},${id + 3 * at},${20 + next(900)}\n`).join('');
    const text = user(1, 1500) + Array.from({ length: 50 }, (_, at) => user(2 + at, 40)).join('');
    expect((await load(text)).record.summary).toMatchObject({ users: 51, ratings: 3500 });
  });

  it('puts no text of a line that was left out in the notes and warnings', async () => {
    const { record: read } = await load(
      lines('Secret title / # secret remark / u,i / a,x / secret / a,y / b,x'),
    );
    expect(JSON.stringify({ ...read.report, findings: [] })).not.toMatch(/secret/i);
  });
});

describe('files that are dropped together', () => {
  it('are arranged the same in any order', async () => {
    const edges = write(lines('1 2 / 2 3 / 3 1 / 1 4'), 'edges.txt');
    const nodes = write(lines('id,name / 1,Ann / 2,Bob'), 'a.csv');
    const strangers = write(lines('id,name / x,Cy / y,Di'), 'b.csv');
    const broken = write('', 'c.csv');
    const groups = [[edges, nodes], [broken], [strangers]].map(([file, ...sideTables]) => ({
      file,
      sideTables,
    }));
    expect(await arrangeFiles([nodes, strangers, broken, edges], quietMonitor())).toEqual(groups);
    expect(await arrangeFiles([edges, broken, strangers, nodes], quietMonitor())).toEqual(groups);
  });
});

describeWithData('tables of names', () => {
  it.each([
    ['ml-latest-small', 'movies.csv', 'ratings.csv'],
    ['lastfm-2k', 'artists.dat', 'user_artists.dat'],
    ['movietweetings-100k', 'movies.dat', 'ratings.dat'],
  ])('are told from the data of %s', async (folder, ...names) => {
    const [side, file] = names.map((name) => dataFile(`ratings/${folder}/${name}`));
    expect(await arrangeFiles([side, file], quietMonitor())).toEqual([{ file, sideTables: [side] }]);
  });
});

describeWithData('a node table of numbers', () => {
  it('goes with its payments, though alone it could be a matrix', async () => {
    const [side, file] = ['nodes', 'transactions'].map((name) => dataFile(`graphs/amlsim/${name}.csv.gz`));
    expect(await arrangeFiles([side, file], quietMonitor())).toEqual([{ file, sideTables: [side] }]);
  });
});

describeWithData('collegemsg', () => {
  it('is a graph with times, since both columns hold the same ids', async () => {
    expect(await record(dataFile('graphs/collegemsg/CollegeMsg.txt.gz'))).toMatchObject({
      kind: 'graph',
      hasTime: true,
      hasValue: false,
      summary: { vertices: 1899 },
    });
  });
});
