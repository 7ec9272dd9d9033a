import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { lines, pairsOf, useImporter, workbookParts, zipOf } from '../../support/importing.ts';

const { load, refusal } = useImporter();

function reads(cases) {
  it.each(cases)('%s', async (text, kind, expected, options?) => {
    const read = await load(lines(text), options);
    expect([read.record.kind, pairsOf(read)]).toEqual([kind, expected]);
  });
}

describe('lists', () => {
  reads([
    ['0 1 2 3 / 1 2 3 / 2 3 / 3', 'graph', '0 1, 0 2, 0 3, 1 2, 1 3, 2 3'],
    ['#-c / # GMT Sat Jan  1 2000 / # / a b c / b c / c', 'graph', 'a b, a c, b c'],
    ['1: 2 3 4 / 2: 3 / 3: 4 1', 'graph', '1 2, 1 3, 1 4, 2 3, 3 4, 3 1', { kind: 'graph' }],
    [
      'bread,whole milk / tea / bread,eggs,tea,whole milk / tea,bread,eggs',
      'ratings',
      '0 bread, 0 whole milk, 1 tea, 2 bread, 2 eggs, 2 tea, 2 whole milk, 3 tea, 3 bread, 3 eggs',
    ],
    ['id,item1,item2,item3 / 1,tea,jam,ham / 2,jam,tea,', 'ratings', '1 tea, 1 jam, 1 ham, 2 jam, 2 tea'],
    ['user items / 7 10 11 12 / 8 11 / 9 12 10', 'ratings', '7 10, 7 11, 7 12, 8 11, 9 12, 9 10'],
    ['ann: bob, cy / bob: cy / cy: di, ann, eve', 'graph', 'ann bob, ann cy, bob cy, cy di, cy ann, cy eve'],
    [
      'TID,Items / 1,"tea,jam" / 2,"jam,tea,ham" / 3,tea',
      'ratings',
      '1 tea, 1 jam, 2 jam, 2 tea, 2 ham, 3 tea',
    ],
    ['1 12:4 15:3.5 / 2 12:5', 'ratings', '1 12 4, 1 15 3.5, 2 12 5'],
    ['0 1 2 3 / 1 / 2 / 3', 'graph', '0 1, 0 2, 0 3'],
    ['1\t2,3,4 / 2\t3 / 3\t4,1', 'graph', '1 2, 1 3, 1 4, 2 3, 3 4, 3 1', { kind: 'graph' }],
    [`user,item / a,"['x', 'y z']" / b,['x']`, 'ratings', 'a x, a y z, b x'],
    [',0,1,2 / a,7,2,5 / b,2,, / c,5,7,', 'ratings', 'a 7, a 2, a 5, b 2, c 5, c 7'],
    [
      '2,tea,jam / 1,jam / 3,ham,tea,jam / 1,tea',
      'ratings',
      '0 tea, 0 jam, 1 jam, 2 ham, 2 tea, 2 jam, 3 tea',
    ],
    ['a pp b c / b pd c / c pp a / d', 'graph', 'a b, a c, b c, c a'],
    ['x,ann,bob / y,bob', 'ratings', 'ann x, bob x, bob y', { layout: 'lists', user: 'member' }],
    ["0 2 / 1 {'weight': 2} / 2 {} / 1 1 / 2 {'weight': 3} / 2 0", 'graph', '0 1 2, 0 2 1, 1 2 3'],
    ['# a / b 2 / c 1.5 / # b / c 3', 'graph', 'a b 2, a c 1.5, b c 3'],
    ['# 0 / 1 / 2 / # 1 / 2', 'graph', '0 1, 0 2, 1 2'],
    [
      '(0, 0) (1, 0) (0, 1) / (0, 1) (1, 1) / (1, 0) (1, 1) / (1, 1)',
      'graph',
      '(0, 0) (1, 0), (0, 0) (0, 1), (0, 1) (1, 1), (1, 0) (1, 1)',
    ],
  ]);

  it.each([
    ['0 10 11 12 / 1 11 13 14 / 2 10 12 14 / 3 12 13 15 16', { users: 4, items: 7, ratings: 13 }],
    [
      '1,bread,milk,eggs / 2,milk,tea, / 3,bread,tea,milk / 4,eggs,bread,',
      { users: 4, items: 4, ratings: 10 },
    ],
    [
      '1: / 501,3,2005-09-06 / 502,5,2005-05-13 / 2: / 501,4,2005-10-19 / 503,2,2004-01-02',
      { users: 3, items: 2, mean: 3.5 },
    ],
    ['0 1 2 / 1 2 / 2 / 3', { vertices: 4, edges: 3 }],
  ])('counts %s', async (text, summary) => {
    const { record, findings } = await load(lines(text));
    expect([record.summary, findings]).toEqual([expect.objectContaining(summary), {}]);
  });

  it('asks about lists of equal width, and reads them either way', async () => {
    const text = lines('1 2 3 / 2 1 3 / 3 1 2');
    expect((await refusal(text, { kind: 'graph' })).question).toMatchObject({
      option: 'layout',
      choices: [{ value: 'rows' }, { value: 'lists' }],
    });
    expect((await load(text, { layout: 'lists' })).record.summary).toMatchObject({ vertices: 3, edges: 3 });
    expect(pairsOf(await load(text, { layout: 'rows' }))).toBe('1 2 3, 2 1 3, 3 1 2');
  });

  it('asks whether numbered baskets begin with an id', async () => {
    const text = lines('38 39 47 48 50 / 39 48 / 38 39 48 / 39 47 48 50 / 38 48');
    expect((await refusal(text)).question.option).toBe('rowIds');
    expect((await load(text, { rowIds: false })).record.summary).toMatchObject({
      users: 5,
      items: 5,
      ratings: 16,
    });
  });

  it('reads the same when it is told what it had found, as the wizard does', async () => {
    const text = lines('2,tea,jam / 1,jam / 3,ham,tea,jam / 1,tea');
    expect((await load(text, { layout: 'lists', rowIds: false })).rows).toEqual((await load(text)).rows);
  });

  it("keeps SIF's relations", async () => {
    expect((await load(lines('a pp b c / b pd c'))).attributes).toEqual({
      'rows.relation': ['pp', 'pp', 'pd'],
    });
  });

  it('reads a list that is longer than a batch, and blocks that run over many', async () => {
    const long = `u ${Array.from({ length: 250_000 }, (_, at) => at).join(' ')}\nv 1 2\nw 2 3 4\n`;
    expect((await load(long)).record.summary).toMatchObject({ users: 3, items: 250_000, ratings: 250_005 });
    const block = (film) =>
      `${film}:\n${Array.from({ length: 40_000 }, (_, user) => `${user},${film},2005-01-31\n`).join('')}`;
    const { rows } = await load(block(1) + block(2) + block(3));
    expect(rows).toHaveLength(120_000);
    expect(rows.every(([, film, stars]) => film === String(stars))).toBe(true);
  });
});

describe('matrices', () => {
  reads([
    [
      'user,abba,blur,stars,wire / 11,1,0,0,1 / 25,0,1,1,0 / 37,1,1,0,0 / 42,0,0,1,1',
      'ratings',
      '11 abba 1, 11 wire 1, 25 blur 1, 25 stars 1, 37 abba 1, 37 blur 1, 42 stars 1, 42 wire 1',
    ],
    [',a,b,c / a,0,1,1 / b,1,0,0 / c,1,0,0', 'graph', 'a b 1, a c 1, b a 1, c a 1'],
    ['"a" "b" "c" / "a" 0 2 0 / "b" 0 0 3 / "c" 0 0 0', 'graph', 'a b 2, b c 3'],
    ['a,b,c / 0,1,0 / 0,0,1 / 1,0,0', 'graph', 'a b 1, b c 1, c a 1'],
    ['0 1 1 / 1 0 1 / 1 1 0', 'graph', '0 1 1, 0 2 1, 1 0 1, 1 2 1, 2 0 1, 2 1 1'],
    [
      '|user|x|y|z| / |-|-|-|-| / |a|4||| / |b||2|1|'.replaceAll('-', '---'),
      'ratings',
      'a x 4, b y 2, b z 1',
    ],
    ['id,name,x,y,z / 1,Ann,4,, / 2,Bob,,2,1', 'ratings', '1 x 4, 2 y 2, 2 z 1', { layout: 'matrix' }],
    ['user,book,song,film / 7,1,0,0 / 9,0,1,1', 'ratings', '7 book 1, 9 song 1, 9 film 1'],
    ['user,x,y,z / 7,12,0,0 / 8,0,33,0 / 9,0,0,150', 'ratings', '7 x 12, 8 y 33, 9 z 150'],
    ['3 / 0 1 0 / 0 0 1 / 1 0 0', 'graph', '0 1 1, 1 2 1, 2 0 1'],
    ['user,x,y,z,All / a,4,,,4 / b,,1,2,3 / All,4,1,2,7', 'ratings', 'a x 4, b y 1, b z 2'],
    ['0 1 0 1 / 1 0 0 0', 'ratings', '0 1 1, 0 3 1, 1 0 1'],
    ['userId,10,20,30 / 1,4.0,,0.0 / 2,,3.5, / 3,NA,,5.0', 'ratings', '1 10 4, 1 30 0, 2 20 3.5, 3 30 5'],
    [',rating,rating,rating / item,x,y,z / user,,, / a,4.0,, / b,,3.0,1.0', 'ratings', 'a x 4, b y 3, b z 1'],
    [',tea,jam,ham / 0,True,False,True / 1,False,True,False', 'ratings', '0 tea, 0 ham, 1 jam'],
    ['user;x;y;z;Total / a;4,5;;;4,5 / b;;1;2;3 / Total;4,5;1;2;7,5', 'ratings', 'a x 4.5, b y 1, b z 2'],
    [
      'item,ann,bob,cy / x,4,, / y,,2,1',
      'ratings',
      'ann x 4, bob y 2, cy y 1',
      { layout: 'matrix', user: 'column' },
    ],
    [
      'user,x,y,z / a,4,99,0 / b,99,2,99',
      'ratings',
      'a x 4, a z 0, b y 2',
      { layout: 'matrix', unrated: 99 },
    ],
  ]);

  it('keeps a vertex whose row is empty', async () => {
    expect((await load(lines('0 1 0 0 / 1 0 1 0 / 0 1 0 0 / 0 0 0 0'))).record.summary).toMatchObject({
      vertices: 4,
      edges: 2,
    });
  });

  it('asks about a full matrix, and about a square one that may be either kind', async () => {
    const full = lines('user,x,y,z / ann,4,3,5 / bob,2,5,1');
    expect((await refusal(full)).question).toMatchObject({
      option: 'layout',
      choices: [{}, { value: 'matrix' }],
    });
    expect((await load(full, { layout: 'matrix' })).record.summary).toMatchObject({
      users: 2,
      items: 3,
      ratings: 6,
    });
    expect((await refusal(lines('5 0 3 / 0 4 0 / 1 2 0'), { layout: 'matrix' })).question.option).toBe(
      'kind',
    );
  });

  it('reads one from a workbook, and one with more columns than a table may have', async () => {
    const sheet = [
      ['user', 'x', 'y', 'z'],
      ['a', 4, null, 1],
      ['b', null, 2],
      ['c', null, null, 3],
    ];
    expect(pairsOf(await load(await zipOf(workbookParts({ Data: sheet }))))).toBe(
      'a x 4, a z 1, b y 2, c z 3',
    );
    const row = (id, cell) => `${[id, ...Array.from({ length: 9000 }, (_, at) => cell(at))].join()}\n`;
    const wide =
      row('user', (at) => 100 + at) +
      [1, 2, 3].map((user) => row(user, (at) => (at % 3 === user - 1 ? user : ''))).join('');
    expect((await load(wide)).record.summary).toEqual({ users: 3, items: 9000, ratings: 9000, mean: 2 });
  });
});

describe('the same pairs in any layout', () => {
  const grids = fc.integer({ min: 8, max: 14 }).chain((width) =>
    fc.array(fc.array(fc.constantFrom(0, 0, 1, 3, 5), { minLength: width, maxLength: width }), {
      minLength: 15,
      maxLength: 25,
    }),
  );
  it('are read as the same, or asked about', () =>
    fc.assert(
      fc.asyncProperty(
        grids,
        fc.constantFrom(',', '\t', ' ', ';'),
        fc.constantFrom('', 'i'),
        async (grid, separator, prefix) => {
          const item = (at) => `${prefix}${100 + at}`;
          const pairs = grid.flatMap((row, user) =>
            row.flatMap((value, at) => (value ? [[`u${user}`, item(at), value]] : [])),
          );
          const layouts = {
            rows: pairs,
            lists: grid.map((row, user) => [
              `u${user}`,
              ...row.flatMap((value, at) => (value ? item(at) : [])),
            ]),
            matrix: [
              ['user', ...grid[0].map((_, at) => item(at))],
              ...grid.map((row, user) => [`u${user}`, ...row]),
            ],
          };
          for (const [layout, table] of Object.entries(layouts)) {
            const text = table.map((row) => row.join(separator)).join('\n');
            const { rows } = await load(text).catch((error) =>
              error.question?.option === 'layout' ? load(text, { layout }) : Promise.reject(error),
            );
            expect(rows).toEqual(layout === 'lists' ? pairs.map((pair) => pair.slice(0, 2)) : pairs);
          }
        },
      ),
      { seed: 1, numRuns: 15 },
    ));
});
