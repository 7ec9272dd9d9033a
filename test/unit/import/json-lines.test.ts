import fc from 'fast-check';
import { expect, it } from 'vitest';
import { openSource } from '../../../electron/engine/import/source/source.ts';
import { textRow } from '../../../electron/engine/import/tables/batch.ts';
import { cutLines, recordGroups } from '../../../electron/engine/import/tables/formats/json-records.ts';
import { flatten } from '../../../electron/engine/import/tables/formats/json-values.ts';
import { quietMonitor, useImporter } from '../../support/importing.ts';

const { write } = useImporter();
const keys = ['a', 'b', 'é', 'a.b', 'b.a.b', 'a.a.a.a', 'a.a.a.a.a'];
const joined = (part, between = '') => fc.array(part, { maxLength: 3 }).map((parts) => parts.join(between));
const escapes = [
  'n',
  't',
  '"',
  '\\',
  '/',
  'u00e9',
  'u2003',
  'u20AC',
  'ud83d\\ude00',
  'ud83d',
  'u0000',
  'u12',
  'x',
];
const text = joined(fc.constantFrom(...'ab 0é😀\u00a0\u3000\t,:', ...escapes.map((end) => `\\${end}`)));
const digits = fc.constantFrom('0', '7', '10', '05', '250', '0000001', '123456789', '1234567890123456789');
const number = fc
  .tuple(
    fc.constantFrom('', '', '-'),
    digits,
    fc.option(digits, { freq: 2 }),
    fc.constantFrom('', '', '', '', 'e2'),
  )
  .map(([sign, whole, fraction, power]) => `${sign}${whole}${fraction ? `.${fraction}` : ''}${power}`);
const { record } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 5 },
    number,
    text.map((inner) => `"${inner}"`),
    fc.constantFrom('true', 'false', 'null', 'NaN'),
    joined(tie('value'), ' ,').map((parts) => `[${parts}]`),
    tie('record'),
  ),
  record: fc
    .uniqueArray(fc.tuple(fc.constantFrom('a', 'b', '\\u00e9'), tie('value')), {
      selector: ([key]) => key,
      maxLength: 3,
    })
    .map((fields) => `{${fields.map(([key, value]) => `"${key}": ${value}`).join(',')}}`),
}));

it('cuts a line of JSON into the cells that JSON.parse gives, or leaves it to that', async () => {
  const cutShort = fc.tuple(record, fc.nat(30)).map(([line, at]) => line.slice(0, at).toWellFormed());
  const lines = fc.sample(fc.oneof({ arbitrary: record, weight: 9 }, cutShort), { seed: 3, numRuns: 8000 });
  const all = [
    '{"a":1}\n'.repeat(200),
    ...lines.map((line, at) => ` ${line}${['\n', '\r\n', '\r'][at % 3]}`),
  ];
  const source = await openSource(write(all.join('').trimEnd()), {}, quietMonitor());
  const parsed = (await Array.fromAsync(recordGroups(source))).flat();
  const [found, expected] = [[], []];
  let oddRows = 0;
  for await (const { batch, odd } of cutLines(source, () => keys)) {
    const oddLines = new Set(odd.map(({ line }) => line));
    expect(odd).toEqual(odd.map(({ line }) => parsed[line - 1]));
    oddRows += odd.length;
    for (let row = 0; row < batch.rows; row++) {
      const { line, cells } = textRow(batch, row);
      if (oddLines.has(line)) continue;
      found.push(Object.fromEntries(keys.map((key, at) => [key, cells[at]]).filter(([, cell]) => cell)));
      expected.push(Object.fromEntries([...flatten(parsed[line - 1].record)].filter(([, cell]) => cell)));
    }
  }
  expect(found).toEqual(expected);
  expect([found.length + oddRows, found.length > 2500]).toEqual([parsed.length, true]);
});
