import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { useImporter, zipOf } from '../../support/importing.ts';

const { load, refusal } = useImporter();

const clean = 'user,item,rating\nZoë,007,4.5\nbob,007,0\nbob,x y,3\n';
const rows = [
  ['Zoë', '007', 4.5],
  ['bob', '007', 0],
  ['bob', 'x y', 3],
];
const body = clean.slice(clean.indexOf('\n') + 1);

describe('ratings as people save them', () => {
  it.each(
    Object.entries({
      clean,
      'no header': body,
      'no last line end': clean.trimEnd(),
      'a byte-order mark': `\ufeff${clean}`,
      CRLF: clean.replaceAll('\n', '\r\n'),
      'bare CR': clean.replaceAll('\n', '\r'),
      'doubled CR': clean.replaceAll('\n', '\r\r\n'),
      "DOS's end-of-file mark": `${clean}\x1a`,
      gzip: gzipSync(clean),
      tabs: clean.replaceAll(',', '\t'),
      'two colons': body.replaceAll(',', '::'),
      bars: clean.replaceAll(',', '|'),
      'runs of spaces': 'user   item  rating\n  Zoë  007   4.5\n  bob  007   0\n  bob  "x y" 3\n',
      'spaces and decimal commas': 'Zoë 007 4,5\nbob 007 0,0\nbob "x y" 3,0\n',
      'decimal commas': clean.replaceAll(',', ';').replace('.', ','),
      'a quoted decimal comma': clean.replace('4.5', '"4,5"'),
      "Excel's sep= line": `sep=~\n${clean.replaceAll(',', '~')}`,
      quotes: clean.replace(/[^,\n]+/g, '"$&"'),
      'stray spaces': clean.replaceAll(',', ' ,\u00a0 '),
      comments: `# ratings, "raw\n% more\n${clean}# end\n`,
      'a header in a comment': `# rating,user,item\n4.5,Zoë,007\n0,bob,007\n3,bob,x y\n`,
      'title rows': `Ratings export\nExported:,2024-01-31\n\n${clean}`,
      'padded title rows': `Ratings,,\n,,\n${clean},,\n`,
      'a title and no header': `Ratings of 2024\n${body}`,
      'a row of units': clean.replace('\n', '\nid,code,stars\n'),
      'a row of totals': `${clean}Total,3,7.5\n`,
      'blank rows': clean.replaceAll('\n', '\n \n'),
      'an empty last column': clean.replaceAll('\n', ',\n'),
      'an empty first column': clean.replace(/^(?=.)/gm, ','),
      "pandas' index": ',user,item,rating\n0,Zoë,007,4.5\n1,bob,007,0\n2,bob,x y,3\n',
      "pandas' numbered columns": ',0,1,2\n0,Zoë,007,4.5\n1,bob,007,0\n2,bob,x y,3\n',
      "R's row names": '"user" "item" "rating"\n"1" "Zoë" "007" 4.5\n"2" "bob" "007" 0\n"3" "bob" "x y" 3\n',
      'another order and case': 'RATING,Movie ID,User_Id\n4.5,007,Zoë\n0,007,bob\n3,x y,bob\n',
      'unknown names': `who,what,how much\n${body}`,
      RecBole: `item_id:token\tuser_id:token\trating:float\n007\tZoë\t4.5\n007\tbob\t0\nx y\tbob\t3\n`,
      'a Markdown table':
        '| user | item | rating |\n|---|---|--:|\n| Zoë | 007 | 4.5 |\n| bob | 007 | 0 |\n| bob | x y | 3 |\n',
      'a code fence': `\`\`\`csv\n${clean}\`\`\`\n`,
      'two files joined': clean.replace('bob,x', '\ufeffuser,item,rating\nbob,x'),
      'exponents and wide digits': clean.replace('4.5', '4.5E+00').replace(',3', ',３'),
    }),
  )('%s', async (_, contents) => {
    const { record, rows: read } = await load(contents);
    expect(read).toEqual(rows);
    expect(record.attributes).toEqual([]);
  });

  it('reads the one data file of a zip archive, and asks when there are more', async () => {
    expect((await load(await zipOf({ 'README.txt': 'Hello', 'a/r.csv': clean }))).rows).toEqual(rows);
    const two = await zipOf({ 'a/r.csv': clean, 'a/movies.csv': 'id,title\n1,A' });
    expect((await refusal(two)).question).toMatchObject({
      option: 'member',
      choices: [{ value: 'a/r.csv' }, {}],
    });
    expect((await load(two, { member: 'r.csv' })).rows).toEqual(rows);
  });
});

describe.each([',', ', ', ' , ', ';', '; ', '\t', ',\t', ' ', '|', '| ', '::'])(
  'numbers between %j',
  (separator) => {
    const table = [
      [1, 1, 1],
      [1, 2, 2.5],
      [2, 1, 1],
    ];
    it.each(['', 'user item rating\n', 'u i r\n'])('under %j', async (header) => {
      const text = `${header}${table.map((row) => row.join(' ')).join('\n')}`.replaceAll(' ', separator);
      expect((await load(text)).rows).toEqual(
        table.map(([user, item, rating]) => [`${user}`, `${item}`, rating]),
      );
    });
  },
);

describe('ids and ratings', () => {
  it('keeps ids as typed', async () => {
    const users = ['007', '7', '9007199254740992', '9007199254740993', 'NA', 'null', '=1+1', '1e3'];
    expect((await load(users.map((user) => `${user},x,1\n`).join(''))).ids.users).toEqual(users);
  });

  it.each([
    ['Ann', 'ANN'],
    ['Zoë', 'Zoe\u0308'],
    ['12', '12.0'],
    ['a b', 'a\u00a0b'],
  ])('warns that %s and %s stay apart', async (one, other) => {
    const { record } = await load(`user,item,rating\n${one},x,1\n${other},x,2`);
    expect(record.summary.users).toBe(2);
    expect(record.report.warnings).toContainEqual(expect.stringMatching(/look alike/));
  });

  it('takes a stray zero byte, and a last user called Total', async () => {
    expect((await load('a\0,x,1\nTotal,y,2')).ids.users).toEqual(['a\0', 'Total']);
  });

  it('keeps the last of a repeated rating, and reports the merge', async () => {
    const { record, findings } = await load('a,x,4\na,x,1.5');
    expect(record.summary).toEqual({ users: 1, items: 1, ratings: 1, mean: 1.5 });
    expect(findings).toEqual({ 'repeated-pair': [2] });
  });

  it('reads one row with a decimal comma', async () => {
    expect((await load('user;item;rating\na;x;3,5')).rows).toEqual([['a', 'x', 3.5]]);
  });

  it('reports each skipped row by its line, and keeps none of its ids', async () => {
    const lines = [
      'user,item,rating',
      'b,x,',
      'a,x,4',
      'c,x,NaN',
      '',
      'd,x,Infinity',
      '"a\nb",y,1',
      ',x,1',
      'e',
      'f,x,3,5',
      'g,x,1e39',
      'a,y,2',
    ];
    const { ids, findings } = await load(lines.join('\r\n'));
    expect(ids.users).toEqual(['a', 'a\nb']);
    expect(findings).toEqual({
      'missing-value': [2],
      'bad-value': [4, 6, 12],
      blank: [5],
      'many-lines': [7],
      'missing-id': [9],
      'too-few-fields': [10],
      'too-many-fields': [11],
    });
  });

  it('does not take a first row with a bad rating for a header', async () => {
    expect((await load('a,x,NaN\nb,y,4')).findings).toEqual({ 'bad-value': [1] });
    expect((await load('a,x,good\nb,x,4\na,y,4')).findings).toEqual({ 'bad-value': [1] });
  });

  it('counts every finding, and lists the first hundred', async () => {
    const { record } = await load(`user,item,rating\n${'a,x,1\na,y,?\n'.repeat(50_000)}`);
    expect(
      record.report.findings.map(({ reason, count, lines }) => [
        reason,
        count,
        lines.length,
        lines[0],
        lines[99],
      ]),
    ).toEqual([
      ['bad-value', 50_000, 100, 3, 201],
      ['repeated-pair', 49_999, 100, 4, 202],
    ]);
  });

  it('lets no stray quote swallow rows', async () => {
    const { rows: read, findings } = await load(
      'a,"12 inch,4\nb,x,3\nc,7",2\nd,"Weird Al" live,1\ne,"a \\"b\\", c",5\nf,"say ""hi""",5',
    );
    expect(read.map(([, item]) => item)).toEqual([
      '"12 inch',
      'x',
      '7"',
      '"Weird Al" live',
      'a "b", c',
      'say "hi"',
    ]);
    expect(findings).toEqual({ 'open-quote': [1] });
  });

  it('does not let an empty cell shift the others', async () => {
    const { rows: read, findings } = await load(
      '1\t2\t4\t1000000000\n1\t\t5\t1000000001\n2\t2\t3\t1000000002',
    );
    expect(read.map((row) => row[2])).toEqual([4, 3]);
    expect(findings).toEqual({ 'missing-id': [2] });
    expect((await load('1 2 4 1000000000\n1 5 1000000001\n2 2 3 1000000002')).findings).toEqual({
      'too-few-fields': [2],
    });
  });

  it('takes any column for any role, by name or position', async () => {
    const text = 'a,b,c,d\n1,2,3,4\n5,6,7,8';
    const { rows: read, attributes } = await load(text, { user: 'D', item: 1, value: '2' });
    expect(read[0]).toEqual(['4', '1', 2]);
    expect(attributes).toEqual({ 'rows.c': [3, 7] });
    expect((await refusal(text, { user: 'e' })).message).toBe(
      'data has no column "e". Its columns are "a", "b", "c", "d".',
    );
    expect((await refusal(text, { user: 'a', item: 1 })).message).toMatch(/"a" cannot have two roles/);
  });

  it('takes a third column of timestamps for times, and says that there are no ratings', async () => {
    const { record } = await load('1 2 1365029107\n1 3 1365029108');
    expect(record).toMatchObject({ kind: 'ratings', hasValue: false, hasTime: true });
    expect(record.report.reading).toMatch(/column 3 the time, with no ratings/);
  });
});

describe('times', () => {
  const noon = Date.UTC(2024, 0, 31, 12) / 1000;
  const timeOf = async (cell) => (await load(`user;item;rating;time\na;x;1;${cell}`)).rows[0][3];

  it.each([
    ...[
      '1706702400',
      '1706702400000',
      '1706702400000000000',
      '1.706.702.400',
      '45322.5',
      '20240131120000',
      '20240131T120000Z',
    ],
    ...[
      '2024-01-31 12:00:00',
      '2024-01-31T12:00:00.000Z',
      '2024-01-31T17:30+05:30',
      '2024/1/31 12:00',
      '2024年1月31日 12:00',
    ],
    ...[
      '31/01/2024 12:00',
      '1/31/24 12:00 PM',
      '31.01.2024 12:00',
      '31-Jan-24 12:00',
      'January 31st, 2024 at 7:00 am EST',
    ],
    ...[
      'Wed, 31 Jan 2024 12:00:00 GMT',
      'Wed Jan 31 12:00:00 +0000 2024',
      '2024-01-31 12:00:00+00',
      '2024-01-31T17:30:00.0+05:30',
      '2024-01-31 07:00:00-05:00',
      '2024-01-31 12:00:00 UTC',
    ],
  ])('%s', async (cell) => expect(await timeOf(cell)).toBe(noon));

  it('keeps a row whose time is unreadable, and says so', async () => {
    const { rows: read, findings } = await load(
      'user,item,rating,date\na,x,1,2023-02-29\na,y,1,2024-02-29\na,z,1,',
    );
    expect(read.map((row) => row[3])).toEqual([NaN, Date.UTC(2024, 1, 29) / 1000, NaN]);
    expect(findings).toEqual({ 'bad-time': [2, 4] });
  });
});

describe('what is ambiguous', () => {
  const filler = Array.from({ length: 45_000 }, (_, at) => `user${at};item${at};1;01/01/2024\n`).join('');

  it('asks whether 1,234 is a thousand, unless another number tells', async () => {
    const text = 'user;item;plays\na;x;1,234\n';
    expect(await refusal(text)).toMatchObject({
      code: 'input',
      message: expect.stringMatching(/"1,234" on line 2/),
      question: { option: 'decimal' },
    });
    expect((await load(text, { decimal: 'point' })).rows[0][2]).toBe(1234);
    expect((await load(`${text}b;x;1,234,567`)).rows[0][2]).toBe(1234);
    expect((await load(`${text}b;x;0,5`)).rows[0][2]).toBeCloseTo(1.234);
    expect((await load('a,x,1.234')).rows[0][2]).toBeCloseTo(1.234);
    expect((await refusal('a\tx\t7.920\nb\tx\t839')).question.option).toBe('decimal');
    expect((await refusal('a;x;1.234')).question.option).toBe('decimal');
  });

  it.each(['dmy', 'mdy'])(
    'reads dates in the order %s as Date does, and no impossible one',
    async (dateOrder) => {
      const parts = Array.from({ length: 600 }, (_, at) => [
        1990 + (at % 41),
        1 + (at % 13),
        1 + (at % 31),
        at % 24,
        at % 60,
      ]);
      const spelled = ([year, month, day, hour, minute], at) =>
        [...(dateOrder === 'dmy' ? [day, month] : [month, day]), year].join('./-'[at % 3]) +
        ` ${hour}:${String(minute).padStart(2, '0')}${at % 2 ? ':07' : ''}`;
      const text = parts.map((moment, at) => `u${at},x,1,${spelled(moment, at)}`).join('\n');
      const { rows: read } = await load(`user,item,rating,date\n${text}`, { dateOrder });
      expect(read.map((row) => row[3])).toEqual(
        parts.map(([year, month, day, hour, minute], at) => {
          const date = new Date(Date.UTC(year, month - 1, day, hour, minute, at % 2 ? 7 : 0));
          return date.getUTCMonth() === month - 1 ? date / 1000 : NaN;
        }),
      );
    },
  );

  it('reads the negative numbers of accounts', async () => {
    const { rows: read } = await load('user,item,rating\na,x,(4.5)\na,y,2.5-\nb,x,"(1,200.50)"\nb,y,3');
    expect(read.map((row) => row[2])).toEqual([-4.5, -2.5, -1200.5, 3]);
  });

  it('asks which of 01/02 is the month', async () => {
    const text = 'user,item,rating,date\na,x,1,01/02/2024';
    const { question } = await refusal(text);
    expect(question.choices).toEqual([
      { label: '1 February 2024', value: 'dmy' },
      { label: '2 January 2024', value: 'mdy' },
    ]);
    expect((await load(text, { dateOrder: 'mdy' })).rows[0][3]).toBe(Date.UTC(2024, 0, 2) / 1000);
  });

  it('lets the last line of a long file settle the first', async () => {
    const { rows: read } = await load(
      `user;item;rating;date\na;x;1.234;01/02/2024\n${filler}b;y;0,5;01/13/2024`,
    );
    expect(read[0]).toEqual(['a', 'x', 1234, Date.UTC(2024, 0, 2) / 1000]);
    expect(read).toHaveLength(45_002);
  });

  it('asks which of several columns is the rating', async () => {
    expect((await refusal('user,item,age,liking\na,x,30,4')).question).toMatchObject({
      option: 'value',
      choices: [{ value: 3 }, { value: 4 }, { value: null }],
    });
  });

  it('asks before taking fractions for users', async () => {
    expect((await refusal('4.5,10,1\n3.5,11,1\n2.0,10,2')).question.option).toBe('user');
  });

  it('asks about a row behind a comment mark', async () => {
    const text = 'a,x,4\n#b,x,3\nc,y,2';
    expect((await refusal(text)).question.option).toBe('comments');
    expect((await load(text, { comments: true })).ids.users).toEqual(['a', 'c']);
    expect((await load(text, { comments: false })).ids.users).toEqual(['a', '#b', 'c']);
  });

  it('refuses decimal commas that split their rows', async () => {
    expect((await refusal('user,item,rating\na,x,3,5\nb,y,4,0')).message).toMatch(
      /names 3 columns, but line 2 .* 4 fields/,
    );
  });
});
