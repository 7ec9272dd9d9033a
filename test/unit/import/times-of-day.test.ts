import { describe, expect, it } from 'vitest';
import { importFile } from '../../../electron/engine/import/import-file.ts';
import { contentsOf, quietMonitor, useImporter, workbookParts, zipOf } from '../../support/importing.ts';
import { seeded } from '../../support/seeded.ts';

const { folder, write, load } = useImporter();

const random = seeded(1);
const moments = Array.from({ length: 400 }, () => 1_704_067_200 + Math.floor(random() * 90 * 86_400));
const ends = moments.map(() => [0, 1].map(() => `A${Math.floor(random() * 30)}`).join());
const spelled = (locale, style) => (moment) =>
  new Date(1000 * moment).toLocaleString(locale, { timeZone: 'UTC', ...style }).replace('\u202f', ' ');
const digits = { year: 'numeric', month: '2-digit', day: '2-digit' };
const [iso, american, german] = ['sv', 'en-US', 'de'].map((locale) => spelled(locale, digits));
const [clock, halves] = ['de', 'en-US'].map((locale) => spelled(locale, { timeStyle: 'medium' }));

const table = (header, line) =>
  [header ?? [], moments.map((at, row) => line(at, ends[row]))].flat().join('\n');
const timesOf = ({ rows }) => rows.map((row) => row.at(-1));

describe('a date and its time of day', () => {
  it.each([
    ['Time,Date,Sender_account,Receiver_account', (at, pair) => [clock(at), iso(at), pair]],
    ['Date,Time,From,To', (at, pair) => [american(at), halves(at), pair]],
    ['Buchungstag,Uhrzeit,Auftraggeber,Empfänger', (at, pair) => [german(at), clock(at), pair]],
    ['from,to,Due time,Order date,Order time', (at, pair) => [pair, '9:00', iso(at), clock(at)]],
    ['from,to,date,time', (at, pair) => [pair, iso(at).replaceAll('-', ''), clock(at)]],
    ['from,to,date,hour', (at, pair) => [pair, `${iso(at)} 00:00:00`, clock(at)]],
    ['from,to,timestamp,time', (at, pair) => [pair, `${american(at)} ${halves(at)}`, clock(at)]],
    [undefined, (at, pair) => [pair, iso(at), clock(at)]],
  ])('are joined under the header %s, in blocks of any size', async (header, line) => {
    const file = write(table(header, (at, pair) => line(at, pair).join()));
    for (const blockBytes of [undefined, 500]) {
      const request = { file, workingFolder: folder, threads: 2, blockBytes };
      expect(timesOf(contentsOf(folder, await importFile(request, quietMonitor())))).toEqual(moments);
    }
  });

  it.each([{ time: 'Date' }, { time: 'Time' }, { time: 3, attributes: [4] }])(
    'are joined with %j',
    async (options) => {
      const text = table('from,to,Date,Time', (at, pair) => [pair, iso(at), clock(at)].join());
      expect(timesOf(await load(text, options))).toEqual(moments);
    },
  );

  it.each([21, 164])('are joined in a workbook whose times have the format %i', async (format) => {
    const cells = (at) => [{ date: 25_569 + Math.floor(at / 86_400) }, (at % 86_400) / 86_400];
    const rows = moments.map((at, row) => [...ends[row].split(','), ...cells(at)]);
    const parts = workbookParts({ Data: [['from', 'to', 'Date', 'Time'], ...rows] });
    const [sheet, styles] = ['xl/worksheets/sheet0.xml', 'xl/styles.xml'];
    parts[sheet] = parts[sheet].replace(/(r="D\d+")>/g, '$1 s="2">');
    parts[styles] = parts[styles]
      .replace('<cellXfs>', '<numFmts><numFmt numFmtId="164" formatCode="hh:mm:ss"/></numFmts>$&')
      .replace('</cellXfs>', `<xf numFmtId="${format}"/>$&`);
    expect(timesOf(await load(await zipOf(parts)))).toEqual(moments);
  });

  it('are not confused with a length of time', async () => {
    const text = table('from,to,date,call time', (at, pair) => [pair, iso(at), '0:03:45'].join());
    expect(timesOf(await load(text))).toEqual(moments.map((at) => at - (at % 86_400)));
  });

  it('give midnight for a missing time of day, and no time for an unreadable one', async () => {
    const text = table('from,to,date,time', (at, pair) => [pair, iso(at), clock(at)].join());
    const read = await load(`${text}\nA1,B1,1970-01-02,\nA1,B2,1970-01-02,25:61`);
    expect(timesOf(read).slice(-2)).toEqual([86_400, NaN]);
    expect(read.findings['bad-time']).toEqual([403]);
  });
});

it.each(['', 'soon', '14:30'])(
  'a column of times that all say "%s" gives a dataset with none',
  async (time) => {
    const { record } = await load(table('from,to,time', (_, pair) => `${pair},${time}`));
    expect(record.hasTime).toBe(false);
  },
);
