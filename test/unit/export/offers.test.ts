import { readFileSync } from 'node:fs';
import sax from 'sax';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { listOffers, writeExport } from '../../../electron/engine/export/offers.ts';
import { importFile } from '../../../electron/engine/import/import-file.ts';
import { dataFile, describeWithData } from '../../support/real-data.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { addMadeUpRun, quietMonitor, sha256 } from '../../support/saved-projects.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const HOSTILE = '</title><img src=x onerror="a()">&';
const at = useTemporaryFolder();
let sandbox;
beforeEach(() => void (sandbox = new Sandbox()));
afterEach(() => sandbox.close());

async function exported(subject, name, format) {
  const request = {
    project: sandbox.project.snapshot(),
    projectName: HOSTILE,
    subjectId: subject?.id,
    name,
    format,
  };
  const context = { monitor: quietMonitor(), workspace: sandbox.workspace, emit() {} };
  await writeExport({ ...request, file: at(`out.${format}`) }, context);
  return readFileSync(at(`out.${format}`));
}
const lines = async (subject, name) =>
  String(await exported(subject, name, 'csv'))
    .trimEnd()
    .split('\n');

async function imported(file) {
  return sandbox.project.addDataset(
    await importFile({ file, workingFolder: sandbox.project.folder }, quietMonitor()),
  );
}

/** Throws unless the text is well-formed XML. */
function elementsOf(xml) {
  const elements = [];
  const parser = sax.parser(true);
  parser.onopentag = ({ name, attributes }) => elements.push({ name, ...attributes, text: '' });
  parser.ontext = (text) => elements.length > 0 && (elements.at(-1).text += text.trim());
  parser.onerror = (error) => expect.fail(error.message);
  parser.write(String(xml)).close();
  return elements;
}

const ratings = [
  ['007', 'x', 4, 10],
  ['7', '=1+1', 0.1, 11],
  ['9007199254740993', 'é😀', 0, NaN],
  ['007', 'x', 1.5, 12],
];

it('writes a dataset’s rows as they were given', async () => {
  expect(await lines(sandbox.addRatings(ratings), 'rows')).toEqual([
    'user,item,rating,time',
    '007,x,4,10',
    "7,'=1+1,0.1,11",
    '9007199254740993,é😀,0,',
    '007,x,1.5,12',
  ]);
});

it('writes factors beside their ids, alike as .npy and as a table', async () => {
  const run = await sandbox.run(sandbox.addRatings(ratings), 'als', {
    factors: 2,
    iterations: 2,
    testFraction: 0,
  });
  const [factors, biases] = sandbox.read((reader) =>
    ['item-factors', 'item-biases'].map((name) => [
      ...reader.run(run.id).arrays.open(name, 'float32').read(),
    ]),
  );
  const npy = await exported(run, 'item-factors', 'npy');
  expect(npy.toString('latin1', 0, 128)).toContain("'shape': (3, 2)");
  expect(factors.map((_, position) => npy.readFloatLE(128 + 4 * position))).toEqual(factors);

  const ids = readFileSync(at('out.ids.npy'));
  expect(ids.toString('latin1', 0, 128)).toMatch(/'descr': '<U4'.*'shape': \(3,\), \} +\n$/);
  const points = Array.from({ length: (ids.length - 128) / 4 }, (_, position) =>
    ids.readUInt32LE(128 + 4 * position),
  );
  expect(String.fromCodePoint(...points)).toBe('x\0\0\0=1+1é😀\0\0');

  const [heading, ...rows] = (await lines(run, 'item-factors')).map((line) => line.split(','));
  expect(heading).toEqual(['item', 'bias', 'factor_1', 'factor_2']);
  expect(rows.map(([id, ...numbers]) => [id, ...numbers.map(Math.fround)])).toEqual(
    ['x', "'=1+1", 'é😀'].map((id, row) => [id, biases[row], ...factors.slice(2 * row, 2 * row + 2)]),
  );
});

it('writes any ids and labels as well-formed GraphML', async () => {
  const vertices = [HOSTILE, 'a\tb\n', 'bell\x07', 'lone'];
  const graph = sandbox.addGraph([[HOSTILE, 'a\tb\n', 0.1]], {
    vertices,
    labels: [HOSTILE, undefined, undefined, undefined],
    edgeLabels: [']]>'],
  });
  const elements = elementsOf(await exported(graph, 'graph', 'graphml'));
  const named = (name) => elements.filter((element) => element.name === name);
  expect(named('node').map(({ id }) => id)).toEqual([HOSTILE, 'a\tb\n', 'bell\\u0007', 'lone']);
  expect(named('edge')).toMatchObject([{ source: HOSTILE, target: 'a\tb\n' }]);
  const keys = Object.fromEntries(named('key').map((key) => [key.id, `${key.for} ${key['attr.name']}`]));
  expect(
    named('data')
      .slice(-2)
      .map(({ key, text }) => [keys[key], text]),
  ).toEqual([
    ['edge weight', '0.1'],
    ['edge label', ']]>'],
  ]);
  expect(named('data')[0].text).toBe(HOSTILE);
});

describe('a project with runs', () => {
  let als, cliques;
  beforeEach(async () => {
    als = await sandbox.run(sandbox.addRatings(ratings, { name: HOSTILE }), 'als', {
      factors: 2,
      iterations: 3,
    });
    const edges = [...'abcd'].flatMap((one) =>
      [...'abcd'].filter((other) => one < other).map((other) => [one, other]),
    );
    cliques = await sandbox.run(sandbox.addGraph(edges), 'cliques', { maxSize: 4 });
    const result = { [HOSTILE]: [{ [HOSTILE]: HOSTILE }] };
    addMadeUpRun(sandbox.project, HOSTILE, {
      note: HOSTILE,
      createdAt: HOSTILE,
      parameters: { [HOSTILE]: HOSTILE },
      result,
    });
    addMadeUpRun(sandbox.project, 'failed', {
      status: 'failed',
      result: null,
      failure: { code: 'input', message: HOSTILE },
    });
  });

  it('gives counts, histories and a table of runs', async () => {
    expect(await lines(cliques, 'counts')).toEqual(['size,count', '3,4', '4,1']);
    expect((await lines(als, 'history')).slice(1).map((line) => Number(line.split(',')[1]))).toEqual(
      als.history.map(({ trainRmse }) => trainRmse),
    );
    const [heading, , second] = (await lines(undefined, 'runs')).map((line) => line.split(','));
    expect([second[0], second[heading.indexOf('maxSize')]]).toEqual([cliques.name, '4']);
  });

  it('draws its charts', async () => {
    const texts = elementsOf(await exported(als, 'chart', 'svg')).map(({ text }) => text);
    expect(texts).toEqual(expect.arrayContaining(['Error by iteration', 'Iteration', 'Train']));
    const png = await exported(cliques, 'chart', 'png');
    expect([png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([
      'PNG',
      1920,
      1080,
    ]);
  });

  it('makes a report that needs nothing else, and in which users’ text is only text', async () => {
    const report = String(await exported(undefined, 'report', 'html'));
    expect(report).toContain('Error by iteration</text>');
    expect(report).toContain('Cliques by size</text>');
    expect(report).toContain('Rating histogram</text>');
    expect(report).toContain('<blockquote>&lt;/title&gt;&lt;img src=x');
    expect(report).not.toMatch(/<img|<script|<link|href="[^#]|url\([^#]/i);
  });

  it('can write all that it offers, and refuses the rest', async () => {
    const { datasets, runs } = sandbox.project.contents;
    for (const subject of [undefined, ...datasets, ...runs]) {
      for (const { name, formats } of listOffers(sandbox.project.snapshot(), subject?.id)) {
        for (const format of formats)
          expect((await exported(subject, name, format)).length).toBeGreaterThan(0);
      }
    }
    await expect(exported(cliques, 'counts', 'npy')).rejects.toMatchObject({ code: 'input' });
  });
});

describeWithData('real data comes back from its own export', () => {
  it.each([
    ['graphs/polblogs/polblogs.gml', 'graph', 'graphml', ['rows', 'vertices']],
    ['graphs/lesmis/Les Miserables.gexf', 'graph', 'graphml', ['rows', 'vertices']],
    ['graphs/polblogs/polblogs.gml', 'graph', 'gexf', ['rows']],
    ['graphs/lesmis/Les Miserables.gexf', 'graph', 'gexf', ['rows', 'vertices']],
    ['ratings/movietweetings-100k/ratings.dat', 'rows', 'parquet', ['rows']],
    ['ratings/ml-latest-small/ratings.csv', 'rows', 'csv', ['rows']],
  ])('%s as %s in %s', async (file, name, format, tables) => {
    const original = await imported(dataFile(file));
    await exported(original, name, format);
    const copy = await imported(at(`out.${format}`));
    expect([copy.summary, copy.directed]).toEqual([original.summary, original.directed]);
    // An import drops the stray spaces that two of polblogs' labels end in.
    const text = async (dataset, table) =>
      (await lines(dataset, table)).join('\n').replace(/"(\S+) "/g, '$1');
    for (const table of tables)
      expect(sha256(await text(copy, table))).toBe(sha256(await text(original, table)));
  });
});
