import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { importFile } from '../../../electron/engine/import/import-file.ts';
import { contentsOf, quietMonitor, useImporter } from '../../support/importing.ts';
import { seeded } from '../../support/seeded.ts';

const { folder, write } = useImporter();

async function read(file, options, crew) {
  const request = { file, options, workingFolder: folder, ...crew };
  const { record, ...contents } = contentsOf(folder, await importFile(request, quietMonitor()));
  return { ...contents, record: { ...record, id: '', createdAt: '', origin: {} } };
}

/** Findings are listed as they are met, and a batch is gone through once for each kind. */
function withSortedFindings({ record, ...contents }) {
  const findings = record.report.findings.toSorted((a, b) => a.reason.localeCompare(b.reason));
  return { ...contents, record: { ...record, report: { ...record.report, findings } } };
}

function messyTable(seed, { separator, isGraph }) {
  const random = seeded(seed);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const mostly = (usual, ...odd) => (random() < 0.96 ? usual : pick(...odd));
  const id = (prefix) => {
    const number = Math.floor(random() ** 2 * 90);
    const usual = number % 7 === 0 ? `${prefix}-with-a-long-name-${number}` : `${prefix}${number}`;
    const quoted = [`"${usual}"`, `"a${separator}b"`, '"say ""hi"""', `"x\n${usual}\r\ny"`, `"\n\n"`];
    return mostly(
      usual,
      ...quoted,
      '',
      ` ${usual} `,
      `é${number}`,
      `${usual}\u00a0`,
      "'@ann",
      "'tis",
      '12" disc',
    );
  };
  const header = [...(isGraph ? ['source', 'target', 'weight'] : ['user', 'item', 'rating']), 'time', 'note'];
  const when = pick(
    (second) => String(1.5e9 + second),
    (second) => String(1.5e12 + second),
    (second) => new Date(1.5e12 + 1000 * second).toISOString(),
  );
  const row = () => [
    id('u'),
    id(isGraph ? 'u' : 'i'),
    mostly(pick('1', '2', '3.5', '4', '5'), '', 'n/a', '3.7', '4e0', '-2', '0'),
    mostly(when(Math.floor(random() * 50)), '', 'soon', '1600000000', '2020-02-30', '12345678x1'),
    mostly(pick('a', 'b', 'c'), '', `note ${random()}`, '"unclosed'),
  ];
  const line = () =>
    mostly(row(), [], ['# a comment'], header, row().slice(0, 1), row().slice(0, 4), [...row(), 'more']);
  const plain = Array.from({ length: 20 }, (_, at) => [`u${at}`, `u${at + 1}`, 1 + (at % 5), when(at), 'a']);
  const end = pick([], [['Total', 7, 7, 7, 7], []], [['the', 'end', 1, when(1), 'a']]);
  const lines = [['# made for a test'], header, ...plain, ...Array.from({ length: 700 }, line), ...end];
  const breaks = pick(['\n'], ['\r\n'], ['\n', '\r\n', '\r']);
  return lines
    .map((cells) => cells.join(separator) + pick(...breaks))
    .join('')
    .slice(0, pick(Infinity, -1));
}

describe('an import on several threads', () => {
  it.each(
    [',', '\t', ' ', '::'].flatMap((separator) => [false, true].map((isGraph) => ({ separator, isGraph }))),
  )('gives the ids, rows and report of a plain reading: %j', async (shape) => {
    for (let seed = 1; seed <= 3; seed++) {
      const text = messyTable(1000 * seed + shape.separator.charCodeAt(0) + shape.isGraph, shape);
      const file = write(seed === 3 ? gzipSync(text) : text);
      const options = { separator: shape.separator, comments: true, unrated: 0, layout: 'rows' };
      // In one block, every row is odd.
      const expected = await read(file, options, { threads: 1 });
      expect(expected.rows.length).toBeGreaterThan(500);
      expect(expected.record.report.findings.length).toBeGreaterThan(6);
      for (const blockBytes of [17, 700]) {
        const alone = await read(file, options, { threads: 1, blockBytes });
        expect(withSortedFindings(alone)).toEqual(withSortedFindings(expected));
        for (const threads of [2, 7])
          expect(await read(file, options, { threads, blockBytes })).toEqual(alone);
      }
    }
  });

  const manyRows = `user,item,rating\n${'ann,up,4\nbob,jaws,2\n'.repeat(20_000)}`;

  it.each(['e9', 'c080', 'eda080', 'f4908080', 'e282'])(
    'asks for the encoding on meeting %s late',
    async (hex) => {
      const file = write(
        Buffer.concat([Buffer.from(`${manyRows}caf`), Buffer.from(hex, 'hex'), Buffer.from(',up,4\n')]),
      );
      await expect(read(file, {}, { threads: 2 })).rejects.toThrow(/is not UTF-8 text, as in "caf/);
    },
  );

  it('names a late line that is too long', async () => {
    const file = write(`${manyRows}${'x'.repeat(6 << 20)},up,4\nann,up,4\n`);
    await expect(read(file, {}, { threads: 2 })).rejects.toThrow(/line 40002 is longer than the limit/);
  });

  it('numbers very many ids in the order in which they first appear', async () => {
    const random = seeded(3);
    const ends = Array.from({ length: 600_000 }, () =>
      `${Math.floor(random() * 400_000)}`.repeat(1 + (random() < 0.1)),
    );
    const file = write(`source,target\n${ends.map((id, at) => id + (at % 2 ? '\n' : ',')).join('')}`);
    const { ids, rows } = await read(file, {}, { threads: 7 });
    expect(ids.vertices.join() === [...new Set(ends)].join()).toBe(true);
    expect(rows.join() === ends.join()).toBe(true);
  });

  it.each([false, true])('counts the repeats of many rows as a map does (graph: %s)', async (isGraph) => {
    const random = seeded(5);
    const draw = (count) => Math.floor(random() * count);
    const rows = Array.from({ length: 300_000 }, () => [draw(900), draw(900), 1 + draw(5), 1.5e9 + draw(9)]);
    const [latest, arcs, repeats] = [new Map(), new Set(), []];
    rows.forEach(([from, to, value, time], at) => {
      if (isGraph && from === to) return;
      const pair = isGraph ? 900 * Math.min(from, to) + Math.max(from, to) : 900 * from + to;
      if (isGraph ? arcs.has(900 * from + to) : latest.has(pair)) repeats.push(at + 2);
      arcs.add(900 * from + to);
      if (!(latest.get(pair)?.time > time)) latest.set(pair, { value, time });
    });
    const file = write(`${isGraph ? 'from,to,weight' : 'user,item,rating'},time\n${rows.join('\n')}`);
    const record = await importFile({ file, workingFolder: folder, threads: 7 }, quietMonitor());
    const mean = [...latest.values()].reduce((sum, { value }) => sum + value, 0) / latest.size;
    expect(record).toMatchObject(
      isGraph
        ? { summary: { edges: latest.size }, arcs: { distinct: arcs.size } }
        : { summary: { ratings: latest.size, mean } },
    );
    expect(record.report.findings.at(-1)).toMatchObject({
      count: repeats.length,
      lines: repeats.slice(0, 100),
    });
  });
});
