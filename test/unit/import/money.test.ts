import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { importFile } from '../../../electron/engine/import/import-file.ts';
import { NumberReader } from '../../../electron/engine/import/values/numbers.ts';
import { contentsOf, quietMonitor, useImporter } from '../../support/importing.ts';
import { seeded } from '../../support/seeded.ts';

const { folder, write, load, refusal } = useImporter();

const payments = (amounts) =>
  ['sender,receiver,amount', ...amounts.map((text, at) => `a${at % 50},a${50 + at},"${text}"`)].join('\n');
const valuesOf = ({ rows }) => rows.map((row) => row[2]);

it.each([
  ['Payer', 'Payee'],
  ['Originator name', 'Beneficiary name'],
  ['sender_iban', 'beneficiary_iban'],
  ['caller', 'callee'],
  ['from_account', 'to_account'],
])('money goes from %s to %s, whichever column is first', async (from, to) => {
  const rows = Array.from({ length: 40 }, (_, at) => [`A${at % 9}`, `A${(at % 9) + 1 + (at % 2)}`, at + 0.5]);
  for (const arrange of [(cells) => cells, ([a, b, ...rest]) => [b, a, ...rest]]) {
    const text = [[from, to, 'amt', 'fee'], ...rows.map((row) => [...row, 0.25])].map(arrange).join('\n');
    expect((await load(text)).rows).toEqual(rows);
  }
});

it.each([
  ['Payee', 'Payer'],
  ['Creditor', 'Debtor'],
  ['Credit account', 'Debit account'],
])('%s and %s make a graph from the latter, though their ids alone would not tell', async (...ends) => {
  const random = seeded(3);
  const id = () => 1 + Math.floor(500 * random());
  const rows = Array.from({ length: 2000 }, (_, at) => [id(), id(), `$${at}.50`]);
  const { record } = await load([[...ends, 'Amount'], ...rows].join('\n'));
  expect(record).toMatchObject({ kind: 'graph', directed: true, hasValue: true });
  expect(record.report.reading).toContain(`"${ends[1]}" is the source`);
});

it('a column in which no time can be read is not called the time', async () => {
  const { record } = await load('from,to,amount,time\na,b,5,soon\nb,c,7,later');
  expect(record.hasTime).toBeFalsy();
  expect(record.report.reading).toContain('"amount" the weight;');
});

describe('amounts of money', () => {
  it.each([
    ['en-US', 'USD', {}],
    ['en-US', 'USD', { currencySign: 'accounting' }],
    ['en-US', 'CHF', {}],
    ['en-GB', 'USD', {}],
    ['en-IN', 'INR', {}],
    ['de-DE', 'EUR', {}],
    ['de-DE', 'EUR', { currencyDisplay: 'code' }],
    ['fr-FR', 'EUR', { currencySign: 'accounting' }],
    ['nl-NL', 'EUR', {}],
    ['pt-BR', 'BRL', {}],
    ['ja-JP', 'JPY', { minimumFractionDigits: 2 }],
  ])('are read as %s writes %s %j, in blocks of any size', async (locale, currency, style) => {
    const random = seeded(1);
    const amounts = Array.from(
      { length: 300 },
      () => (Math.sign(random() - 0.2) * Math.ceil(10 ** (8 * random()))) / 100,
    );
    const { format } = new Intl.NumberFormat(locale, { style: 'currency', currency, ...style });
    const file = write(payments(amounts.map(format)));
    for (const blockBytes of [undefined, 400]) {
      const request = { file, workingFolder: folder, threads: 2, blockBytes };
      const read = valuesOf(contentsOf(folder, await importFile(request, quietMonitor())));
      expect(read.map(Math.fround)).toEqual(amounts.map(Math.fround));
    }
  });

  it('are read the same by the addon, however they are damaged', async () => {
    const random = seeded(2);
    const pick = (choices) => choices[Math.floor(random() * choices.length)];
    const pieces = ['$', '-', ',', ',', '.', ' ', '0', '1', '25', '678', ',901', ',234', '.50'];
    const odd = () => Array.from({ length: 1 + 5 * random() }, () => pick(pieces)).join('');
    const file = write(payments([...Array(1000).fill('$1.50'), ...Array.from({ length: 3000 }, odd)]));
    const [whole, inBlocks] = await Promise.all(
      [undefined, 4000].map(async (blockBytes) => {
        const request = { file, workingFolder: folder, blockBytes };
        return valuesOf(contentsOf(folder, await importFile(request, quietMonitor())));
      }),
    );
    const reader = new NumberReader('', 'point', []);
    const expected = readFileSync(file, 'utf8')
      .split('\n')
      .slice(1)
      .map((line) => reader.read(line.split('"')[1], 0))
      .map((number) => Math.fround(Number.isNaN(number) ? 1 : number));
    expect(whole.map(Math.fround)).toEqual(expected);
    expect(inBlocks).toEqual(whole);
  });

  it('may have the padding and the dash of a spreadsheet’s accounts', async () => {
    const read = await load(payments([' $1,200.50 ', ' $(5.00)', ' $-   ', ' $   7.25 ']));
    expect(valuesOf(read)).toEqual([1200.5, -5, 0, 7.25]);
  });

  it('are not added up across currencies', async () => {
    const text = payments([...Array(5000).fill('$5.00'), '€6.00']);
    const { message, question } = await refusal(text);
    expect(message).toContain('"€6.00" on line 5002 is not in $');
    const { record } = await load(text, { [question.option]: question.choices[0].value });
    expect(record.attributes).toMatchObject([{ name: 'amount', type: 'text' }]);
  });

  it.each([1, 30_000])(
    'are asked about where another column names a second currency after %i rows',
    async (rows) => {
      const text = (last) =>
        `from,to,amount,Payment currency\n${'a,b,5.5,USD\n'.repeat(rows)}b,c,700,${last}`;
      const amounts = [...Array(rows).fill(5.5), 700];
      for (const same of ['USD', '']) expect(valuesOf(await load(text(same)))).toEqual(amounts);
      const { message, question } = await refusal(text('JPY'));
      expect(message).toContain('"Payment currency" names several currencies');
      expect((await refusal(text('JPY'), { attributes: [4] })).message).toBe(message);
      expect(question.choices.map(({ value }) => value)).toEqual([3, null]);
      expect(valuesOf(await load(text('JPY'), { value: 3 }))).toEqual(amounts);
    },
  );

  it('are no ratings, and do not rival them', async () => {
    const rows = Array.from({ length: 60 }, (_, at) => [`u${at % 7}`, `i${at % 11}`, 1 + (at % 5)]);
    const lines = rows.map(([user, item, liking], at) => `${user},${item},$${at % 9},${liking}`);
    for (const header of [['user,item,paid,liking'], []])
      expect((await load([...header, ...lines].join('\n'))).rows).toEqual(rows);
  });
});
