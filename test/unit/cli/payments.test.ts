import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { beforeEach, expect, it } from 'vitest';
import { weft, weftResult } from '../../support/cli.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();
const linesOf = (name) => readFileSync(at(name), 'utf8').trim().split(/\r?\n/);
const ring = ['--pattern', 'a->b->c->a'];
let data;

// One ring, whose second payment comes twice, and is once too small.
beforeEach(() => {
  const payments = [
    'x,y,200,2024-01-01,t1',
    'y,z,190,2024-01-02,t2',
    'y,z,5,2024-01-03,t3',
    'z,x,180,2024-01-04,t4',
  ];
  writeFileSync(at('payments.csv'), ['source,target,amount,date,ref', ...payments].join('\n'));
  writeFileSync(at('accounts.csv'), 'id,name\nx,Xia\ny,<Yan>\nz,Zoe\n');
  data = [at('payments.csv'), '--nodes', at('accounts.csv'), '--backend', 'cpu'];
});

it('exports and reports matches with their names and rows, under the file’s own headings', async () => {
  const asked = [
    '--in-order',
    '--within',
    '3d',
    '--where',
    'e2.amount >= 0.9 * e1.amount',
    '--participation',
  ];
  const outputs = ['--out', at('out.csv'), '--project', at('p.weft')];
  expect(await weftResult('match', ...data, ...ring, ...asked, ...outputs)).toMatchObject({ subgraphs: '1' });
  const [headings, line] = linesOf('out.csv');
  expect(headings).toMatch(/^a,b,c,a name,b name,c name,e1 row,e1 amount,e1 date,e1 ref,e2 row/);
  expect(line).toMatch(/^x,y,z,Xia,<Yan>,Zoe,1,200,[^,]+,t1,2,190,[^,]+,t2,4,180/);

  await weftResult('export', at('p.weft'), '--what', 'report', '--out', at('report.html'));
  expect(linesOf('report.html').join()).toMatch(
    /First matches.*y \(&lt;Yan&gt;\).*190 at 2024-01-02.*Match 1.*>b: &lt;Yan&gt;<.*Timeline from 2024-01-01 to 2024-01-04.*<td>t2<.*Vertices in the most/,
  );
});

it('still filters the dataset by a condition that names no part of the pattern', async () => {
  const { matches, rows } = await weftResult(
    'matches',
    ...data,
    ...ring,
    '--in-order',
    '--where',
    'value < 195',
    '--where',
    'e.value > 0',
  );
  expect([matches, rows]).toEqual([[], undefined]);
  const { status, stderr } = await weft('match', ...data, ...ring, '--where', 'value > 1000');
  expect([status, stderr]).toEqual([2, expect.stringContaining('passes the filter')]);
});

it('compares the two ends of an edge, whichever way the condition is written', async () => {
  writeFileSync(at('accounts.csv'), 'id,age\nx,20\ny,30\nz,50\n');
  const found = async (pattern, ...tests) =>
    (
      await weftResult(
        'matches',
        ...data,
        '--pattern',
        pattern,
        ...tests.flatMap((test) => ['--where', test]),
      )
    ).matches;
  expect(await found('a->b', 'b.age < a.age')).toEqual([['z', 'x']]);
  expect(await found('a-b-c', 'a.age < b.age', 'c.age >= 1.5 * b.age')).toEqual([['x', 'y', 'z']]);
});

it('writes the rows of every flow', async () => {
  const found = await weftResult(
    'flows',
    ...data,
    '--kind',
    'cycle',
    '--within',
    '3d',
    '--out',
    at('out.csv'),
  );
  expect(found).toMatchObject({ total: 1, groups: [{ accounts: ['x', 'y', 'z'], size: 3, amount: 570 }] });
  expect(linesOf('out.csv').slice(0, 2)).toEqual([
    'group,row,source,source name,target,target name,amount,date,ref',
    expect.stringMatching(/^1,1,x,Xia,y,<Yan>,200,/),
  ]);
});

it('finds flows within 30 days unless told, and draws the leading ones in the report', async () => {
  appendFileSync(at('payments.csv'), '\ny,x,1200.5,2024-01-31,t5\nx,z,1,2024-02-04,t6');
  const { stdout } = await weft('flows', ...data, '--project', at('p.weft'));
  expect(stdout).toMatch(/Xia → <Yan> +2 +2 +1,400\.50 .*\n.*Zoe +3 +3 +570\.00 /);
  await weftResult('export', at('p.weft'), '--what', 'report', '--out', at('report.html'));
  expect(linesOf('report.html').join()).toMatch(
    /Ring 1.*>&lt;Yan&gt;<\/text>.*>200\.00<.*>1,200\.50<.*Ring 2.*Accounts in the most rings.*x \(Xia\)/,
  );
});

it.each([
  [['match', ...ring, '--where', 'e.fee > 1'], 'no column called "e.fee"'],
  [['match', ...ring, '--where', 'e4.amount > 1'], 'The pattern has no e4'],
  [['matches', ...ring, '--within', '1d', '--time', 'none'], 'has no times, which a window needs'],
  [['flows', '--within', 'soon'], '--within'],
])('refuses %j by name', async ([command, ...flags], message) => {
  const { status, stderr } = await weft(command, ...data, ...flags);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
