import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { quietMonitor, useImporter, zipOf } from '../../support/importing.ts';

const { folder, record, refusal, write } = useImporter();
const MiB = 2 ** 20;
const leftBehind = () =>
  existsSync(path.join(folder, 'datasets')) ? readdirSync(path.join(folder, 'datasets')) : [];
const manyRows = 'user,item,rating\n' + 'someone,something,4\n'.repeat(200_000);

describe('a file that cannot be imported', () => {
  it.each<[string, () => unknown, RegExp, object?]>([
    ['empty', () => '', /is empty/],
    ['only spaces', () => '\ufeff \n\n', /is empty/],
    ['only a header', () => 'user,item,rating\n', /a header but no rows/],
    ['only comments', () => '# a\n# b\n', /no rows of data/],
    ['only a comment mark', () => '#', /^data/],
    ['one column', () => 'a\nb\nc', /no column for the target/],
    [
      'no usable rating',
      () => 'user,item,rating\na,x,NaN\nb,x,NaN',
      /lines 2–3: the rating is not a finite number/,
    ],
    ['binary', () => Buffer.from([1, 0, 0, 0, 200, 3, 0, 9]), /binary file/],
    ['a web page', () => '<!DOCTYPE html><html>', /web page/],
    ['other XML', () => '<rss><item/></rss>', /not GraphML, GEXF or XGMML/],
    ['an old workbook', () => Buffer.from('d0cf11e0a1b11ae1', 'hex'), /old Excel file/],
    ['a project', () => zipOf({ 'manifest.json': '{}', 'a.npy': '' }), /is a Weft project/],
    ['a graph as ratings', () => '*Vertices 2', /is a graph/, { kind: 'ratings' }],
    ['gzip cut short', () => gzipSync(manyRows).subarray(0, -20), /damaged or cut short/],
    ['a wrong option', () => 'a b', /options are not valid.*decimal/, { decimal: 'dot' }],
    ['a wrong encoding', () => 'a b', /encoding "klingon" is not known/, { encoding: 'klingon' }],
    [
      'a missing side table',
      () => manyRows,
      /nowhere.csv does not exist/,
      { sideTables: [{ file: 'nowhere.csv' }] },
    ],
    ['a long first line', () => 'x'.repeat(12 * MiB), /line 1 is longer than the limit of 4 MiB/],
    ['a long later line', () => manyRows + 'x'.repeat(6 * MiB), /line 200002 is longer/],
    ['a long line of a graph', () => `*Vertices 1\n1 ${'x'.repeat(6 * MiB)}`, /line 2 is longer/],
    [
      'too many columns',
      () => `${'1,'.repeat(5000)}1\n`.repeat(3),
      /more than 4096 columns/,
      { layout: 'rows' },
    ],
    ['too long a list', () => `${'1 '.repeat(1_000_001)}\n`, /line 1 has more than 1,000,000 cells/],
    [
      'lists with no members',
      () => 'a\nb',
      /read as lists, holds no pair of ids. Check --layout/,
      { layout: 'lists' },
    ],
    ['a matrix of zeros', () => '0 0 0\n'.repeat(3), /read as a matrix, holds no pair/],
    ['an oblong matrix as a graph', () => '0 1 0 1\n1 0 0 1', /not square.*--layout/, { kind: 'graph' }],
    ['a layout for a graph format', () => '*Vertices 2', /Leave out --layout/, { layout: 'lists' }],
    ['deep XML', () => `<graphml>${'<a>'.repeat(200)}`, /nested more than 100 deep/],
    ['deep GML', () => `graph [ ${'a [ '.repeat(200)}`, /nested more than 100 deep/],
    ['deep DOT', () => `graph ${'{'.repeat(200)}`, /nested more than 100 deep/],
    [
      'a DOT statement of too many edges',
      () => `graph { subgraph s { ${[...Array(1001).keys()].join(' ')} } -- subgraph s {} }`,
      /more than 1000000 edges/,
    ],
    ['a huge DIMACS size', () => 'p edge 2000000000 1\ne 1 2', /declares "2000000000" ids/],
    ['a tree of JSON', () => '{"id": 0, "children": [{"id": 1}]}', /tree of nested children/],
    ['a pickle', () => Buffer.from('80049510', 'hex'), /Python pickle/],
    [
      'an XML entity',
      () => '<!DOCTYPE g [<!ENTITY a "aa">]><graphml><graph><node id="&a;"/></graph></graphml>',
      /malformed.*entity/,
    ],
    ['a huge declared size', () => '*Vertices 2000000000', /declares "2000000000" ids/],
    [
      'a zip that expands',
      () => zipOf({ 'a.csv': Buffer.alloc(65 * MiB, 'a b\n') }),
      /more than 250 times its size/,
    ],
    [
      'a gzip that expands',
      () => gzipSync(Buffer.alloc(70 * MiB, `${'a'.repeat(10_000)} b\n`)),
      /more than 250 times its size/,
    ],
  ])('%s', async (_, contents, message, options) => {
    expect(await refusal(await contents(), options)).toMatchObject({
      code: 'input',
      message: expect.stringMatching(message),
    });
    expect(leftBehind()).toEqual([]);
  });

  it('is missing, or is a folder', async () => {
    await expect(record(path.join(folder, 'gone.csv'))).rejects.toThrow(/gone.csv does not exist/);
    await expect(record(folder)).rejects.toThrow(/is a folder/);
  });

  it('is cancelled half way', async () => {
    const { cancel } = quietMonitor();
    const fractions = [];
    const report = ({ fraction }) => fractions.push(fraction) === 2 && cancel.cancel();
    await expect(record(write(manyRows), {}, { cancel, report })).rejects.toMatchObject({
      code: 'cancelled',
    });
    expect(fractions).toHaveLength(2);
    expect(fractions[0] > 0 && fractions[0] < fractions[1] && fractions[1] < 0.5).toBe(true);
    expect(leftBehind()).toEqual([]);
  });
});
