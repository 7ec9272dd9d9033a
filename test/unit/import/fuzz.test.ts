import fc from 'fast-check';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { datasetRecordSchema } from '../../../electron/common/dataset.ts';
import { textRow } from '../../../electron/engine/import/tables/batch.ts';
import { Splitter } from '../../../electron/engine/import/tables/formats/splitter.ts';
import { useImporter, workbookParts, zipOf } from '../../support/importing.ts';
import { furtherSamples, graphSamples, sparseArrays } from './samples.ts';

const { folder, load, write } = useImporter();
const settings = {
  seed: Number(process.env.WEFT_FUZZ_SEED ?? 1),
  numRuns: Number(process.env.WEFT_FUZZ_RUNS ?? (process.env.WEFT_SOAK ? 80 : 30)),
};

const pieces = [
  ...'",;\t \n\r#%*[]{}<>/&:\\-.019e\0\xff\xc3',
  '::',
  '""',
  '-1',
  '99999999999',
  '1e999',
  'NaN',
  '__proto__',
  'constructor',
  '&#x110000;',
  '\xef\xbb\xbf',
  'null',
  '[]',
];
const edits = fc.array(
  fc.record({
    at: fc.nat(),
    cut: fc.oneof(fc.nat(3), fc.nat(60)),
    put: fc.oneof(fc.constantFrom('', ...pieces), fc.nat()),
  }),
  { minLength: 1, maxLength: 4 },
);

/** Each edit cuts some bytes, and puts in a troublesome piece or a stretch from elsewhere. */
function damaged(contents, changes) {
  const text = changes.reduce((now, { at, cut, put }) => {
    const [start, from] = [at, typeof put === 'number' ? put : 0].map((place) => place % (now.length + 1));
    return (
      now.slice(0, start) +
      (typeof put === 'number' ? now.slice(from, from + 30) : put) +
      now.slice(start + cut)
    );
  }, Buffer.from(contents).toString('latin1'));
  return Buffer.from(text, 'latin1');
}

async function expectDatasetOrCleanError(contents, options) {
  try {
    const { record, rows } = await load(contents, options);
    datasetRecordSchema.parse(record);
    expect(
      rows.every(([from, to, value]) => from && to && (!record.hasValue || Number.isFinite(value))),
    ).toBe(true);
    rmSync(path.join(folder, 'datasets'), { recursive: true });
  } catch (error) {
    if (error.code !== 'input') throw error;
    expect(error.message).toMatch(/^(data|side)\b/);
    expect(error.message).not.toMatch(/undefined|\[object|Cannot read prop/);
  }
}

const csv =
  'Title\nuser,item,rating,date,note\na,"x, y",4.5,2024-01-31,"two\nlines"\n# c\nb,x,"1,5",31/01/2024,\nb,y,3,1 Feb 2024,z\n';
const seeds = {
  ...graphSamples,
  ...furtherSamples,
  'DIMACS flow': 'p min 3 2\nn 1 4\na 1 2 0 4 1\na 2 3 0 2 1\n',
  'METIS with weights': '3 2 111 2\n1 1 1 2 5\n1 2 2 1 5 3 7\n1 3 3 2 7\n',
  'Cytoscape JSON':
    '{"elements":{"nodes":[{"data":{"id":"a"},"position":{"x":1}},{"data":{"id":[1,2]}}],"edges":[{"data":{"source":"a","target":[1,2],"time":5}}]}}',
  'adjacency JSON': '{"directed":false,"nodes":[{"id":0},{"id":1}],"adjacency":[[{"id":1}],[{"id":0}]]}',
  'indented records': '{\n "source": 1,\n "target": 2\n}\n{\n "source": 2,\n "target": 3\n}',
  CSV: csv,
  'adjacency lists': '# lists\n0 1 2 3\n1 2 3\n2 3\n3\n',
  baskets: 'id,item1,item2,item3\n1,bread,milk,eggs\n2,milk,tea,\n3,bread,tea,milk\n',
  SIF: 'a pp b c\nb pd c\nc pp a\nd\n',
  'Netflix blocks': '1:\n501,3,2005-09-06\n502,5,2005-05-13\n2:\n501,4,2005-10-19\n',
  'lists of many lines': "0 2\n1 {'weight': 2}\n2 {}\n1 1\n2 {}\n2 0\n",
  LGL: '# a\nb 2\nc 1\n# b\nc 3\n',
  'named matrix': 'user,abba,blur,wire\n11,4.5,,NA\n25,,1,2\n37,3,,\n',
  'bare matrix': '0 1 1 0\n1 0 0 1\n1 0 0 0\n0 1 0 0\n',
  'edge list': "# FromNodeId\tToNodeId\n1 2 {'weight': 2}\n2\t3\n3 1 0.5\n",
  'Pajek lists': '*Vertices 3 1\n*Matrix :1 "r"\n0 1\n*Edgeslist\n1 2 3\n*Vector v\n*Vertices 3\n1\n',
  'dense matrix': '%%MatrixMarket matrix array complex general\n2 3\n1 0\n0 0\n2 1\n3 1\n0 4\n5 5\n',
  'JSON Lines':
    '{"user":"a","item":{"id":9007199254740993},"rating":4}\n{"user":"b","item":{"id":1},"rating":NaN}\n',
  'JSON array': '[{"source":1,"target":2},{"source":2,"target":[3]}]',
  gzip: gzipSync(csv),
};
const parts = workbookParts({
  Data: [
    ['user', 'item', 'rating', 'date'],
    ['a', 1, 4.5, { date: 45322 }],
    ['b', 2, 3, null],
  ],
});
parts['xl/worksheets/sheet0.xml'] = parts['xl/worksheets/sheet0.xml'].replace(
  '</sheetData>',
  '$&<mergeCell ref="A2:A3"/>',
);

describe('a damaged file gives a dataset or a clean error', () => {
  it.each(Object.entries(seeds))('%s', (_, seed) =>
    fc.assert(
      fc.asyncProperty(edits, (changes) => expectDatasetOrCleanError(damaged(seed, changes))),
      settings,
    ),
  );

  it.each(['lists', 'matrix'])('any table, read as %s', (layout) =>
    fc.assert(
      fc.asyncProperty(
        edits,
        fc.constantFrom(csv, seeds.baskets, seeds['bare matrix'], seeds['JSON array']),
        (changes, seed) => expectDatasetOrCleanError(damaged(seed, changes), { layout }),
      ),
      settings,
    ),
  );

  it('xlsx', () =>
    fc.assert(
      fc.asyncProperty(edits, fc.constantFrom(undefined, ...Object.keys(parts)), async (changes, part) =>
        expectDatasetOrCleanError(
          part
            ? await zipOf({ ...parts, [part]: damaged(parts[part], changes) })
            : damaged(await zipOf(parts), changes),
        ),
      ),
      settings,
    ));

  it.each(['csr', 'coo'])('a sparse matrix in %s', (layout) => {
    const arrays = sparseArrays(layout);
    return fc.assert(
      fc.asyncProperty(edits, fc.constantFrom(...Object.keys(arrays)), async (changes, name) =>
        expectDatasetOrCleanError(await zipOf({ ...arrays, [name]: damaged(arrays[name], changes) })),
      ),
      settings,
    );
  });

  it('a side table', () =>
    fc.assert(
      fc.asyncProperty(edits, (changes) =>
        expectDatasetOrCleanError('1 2\n2 3', {
          nodes: { file: write(damaged('id,name,age\n1,Ann,30\n2,"B, b",\n', changes), 'side') },
        }),
      ),
      settings,
    ));
});

describe('the splitter', () => {
  const split = (chunks, separator, width, batchRows) => {
    const splitter = new Splitter('data', { separator, quotes: true }, width, batchRows);
    const rows = [];
    chunks.forEach((chunk, at) => {
      for (const batch of splitter.split(chunk, at === chunks.length - 1)) {
        for (let row = 0; row < batch.rows; row++)
          rows.push({ ...textRow(batch, row), flags: batch.flags[row] });
      }
    });
    return rows;
  };
  const separators = fc.constantFrom(',', '::', 'tab', 'space');
  const texts = (maxLength) =>
    fc.string({ unit: fc.constantFrom(...'ab"",:\t \n\r\\#é\u00a0', '::'), maxLength });

  it('gives the same rows wherever the chunks end', () =>
    fc.assert(
      fc.property(texts(40), separators, fc.nat(3), fc.nat(), (text, separator, width, at) => {
        const characters = [...text];
        const chunks = [characters.splice(0, at % (text.length + 1)), characters].map((part) =>
          Buffer.from(part.join('')),
        );
        expect(split(chunks, separator, width, 2)).toEqual(split([Buffer.from(text)], separator, width, 50));
      }),
      { ...settings, numRuns: 20 * settings.numRuns },
    ));

  it('reads back whatever is quoted as RFC 4180 says', () =>
    fc.assert(
      fc.property(
        fc.array(fc.array(texts(6), { minLength: 1 }), { minLength: 1 }),
        separators,
        (rows, separator) => {
          const between = { tab: '\t', space: '  ' }[separator] ?? separator;
          const text = rows
            .map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(between))
            .join('\r\n');
          expect(split([Buffer.from(text)], separator, 0, 3).map(({ cells }) => cells)).toEqual(rows);
        },
      ),
      { ...settings, numRuns: 4 * settings.numRuns },
    ));
});
