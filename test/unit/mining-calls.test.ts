import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { match } from '../../electron/analyses/mining/match/spec.ts';
import { Engine } from '../../electron/engine/api/engine.ts';
import { patternOfFile } from '../../electron/engine/datasets/graphs/pattern-file.ts';
import { withHost } from '../../electron/engine/devices/native/host.ts';
import { MappedArray } from '../../electron/engine/devices/native/mapped-array.ts';
import { datasetFolder } from '../../electron/engine/project/working/layout.ts';
import { Dispatcher } from '../../electron/main/desk/dispatcher.ts';
import { ArrayFolder } from '../../electron/engine/project/storage/array-folder.ts';
import { writeDataset } from '../../electron/engine/project/storage/write-dataset.ts';
import { range } from '../support/references/counting.ts';
import { Sandbox } from '../support/sandbox.ts';
import { apiOf } from '../../electron/engine/api/api.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'weft-mining-'));
const sandbox = new Sandbox();
const monitor = { cancel: new CancelFlag(), report() {} };
afterAll(() => {
  sandbox.close();
  rmSync(folder, { recursive: true, force: true });
});

/** An undirected triangle 007, 7, =1+1 with a tail to x. Three have names, and three a number `year`. */
function addPeople() {
  const texts = (list) => ({ length: list.length, get: (code) => list[code] });
  const codes = (...values) => MappedArray.from('int32', Int32Array.from(values));
  const arrays = new ArrayFolder(datasetFolder(sandbox.project.folder, 'people'));
  const record = withHost(undefined, (host) =>
    writeDataset(host, arrays, {
      ...{ id: 'people', name: 'people', kind: 'graph', from: codes(0, 1, 2, 2), to: codes(1, 2, 0, 3) },
      ids: { vertices: texts(['007', '7', '=1+1', 'x']) },
      attributes: [
        {
          owner: 'vertices',
          name: 'name',
          type: 'text',
          codes: codes(0, 1, 2, -1),
          texts: texts(['Joanna', 'Ann', 'Annie']),
        },
        {
          owner: 'vertices',
          name: 'year',
          type: 'number',
          values: MappedArray.from('float64', Float64Array.of(2, 2, 2.5, NaN)),
        },
      ],
    }),
  );
  arrays.close();
  return sandbox.project.addDataset({ ...record, directed: false, nameAttributes: { vertices: 'name' } });
}

const people = addPeople();
const datasetId = people.id;
const run = (parameters) => sandbox.run(people, 'match', parameters);

describe('labels and direction', () => {
  it('reads numbers as labels, however they are spelt', async () => {
    expect((await run({ pattern: 'a:2-b:2.0', label: 'year' })).result).toMatchObject({
      subgraphs: '1',
      embeddings: '2',
    });
    expect((await run({ pattern: 'a:2.50-b', label: 'year' })).result.subgraphs).toBe('3');
    const { result } = await sandbox.run(people, 'frequent', { support: 2, label: 'year' });
    expect(result.patterns).toEqual([{ labels: ['2', '2'], edges: [[0, 1]], support: 2 }]);
  });

  it('passes over the names for a label, and asks which attribute is meant when that is not clear', async () => {
    expect((await run({ pattern: 'a:2.5-b' })).result.subgraphs).toBe('3');
    expect(match.obstacle({ ...people, nameAttributes: undefined }, { pattern: 'a:2-b' })).toBe(
      'Choose which attribute is the vertex label: name, year.',
    );
  });

  it('refuses a condition in place of an edge’s label, and takes such a label in quotes', async () => {
    for (const condition of ['value>100', 'amount >= 5', '<3', 'kind=wire'])
      await expect(run({ pattern: `a-[${condition}]->b` })).rejects.toThrow(/not a condition.*--where/);
    expect((await run({ pattern: 'a-["value>100"]->b' })).result.subgraphs).toBe('0');
  });

  it('takes an undirected edge for both arcs', async () => {
    expect((await run({ pattern: 'a<->b' })).result).toMatchObject({
      subgraphs: '4',
      notices: [expect.stringContaining('undirected')],
    });
  });
});

describe('the mining calls', () => {
  const file = path.join(folder, 'matches.csv');
  const outcomes = new Map();
  let engine, dispatcher;
  beforeAll(() => {
    engine = new Engine(sandbox.project);
    const desktop = {
      dialogs: { save: async () => file },
      userDataFolder: folder,
      showDocument() {},
    };
    dispatcher = new Dispatcher(
      apiOf(engine),
      desktop,
      (name, event) => name === 'shell.jobEnded' && outcomes.set(event.id, event.outcome),
    );
  });
  afterAll(() => engine.close());

  const valueOf = ({ value, failure }) => (failure ? Promise.reject(new Error(failure.message)) : value);
  const ask = async (name, input) => valueOf(await dispatcher.handle(`mining.${name}`, input));
  const finish = async (name, input) => {
    const id = await ask(name, input);
    return valueOf(await vi.waitUntil(() => outcomes.get(id), 60_000));
  };

  it('pages through the matches at a vertex, by id and name', async () => {
    const request = { datasetId, query: { pattern: 'p-q', anchor: '=1+1', participation: true }, limit: 2 };
    const first = await finish('matches', request);
    const second = await finish('matches', { ...request, after: first.next });
    expect([first.columns, first.matches.length, second.next]).toEqual([['p', 'q'], 2, undefined]);
    const others = [...first.matches, ...second.matches].flat().filter(({ id }) => id !== '=1+1');
    expect(others.map(({ id, name }) => `${id} ${name}`).sort()).toEqual(['007 Joanna', '7 Ann', 'x x']);
    await expect(finish('matches', { ...request, after: [0, 1] })).rejects.toThrow('another pattern');
    await expect(finish('matches', { datasetId, query: { pattern: 'a-' } })).rejects.toThrow('character 3');
  });

  it('exports the matches, with no id that a spreadsheet would run', async () => {
    expect(await finish('exportMatches', { datasetId, query: { pattern: 'triangle' } })).toEqual({
      file,
      rows: 1,
      notices: [expect.stringMatching(/^1 cell .* apostrophe/)],
    });
    const [header, row] = readFileSync(file, 'utf8').trim().split(/\r?\n/);
    expect(header).toBe('a,b,c,a name,b name,c name');
    expect(row).toMatch(/^007,7,"?'=1\+1"?,Joanna,Ann,Annie$/);
    expect((await finish('exportMatches', { datasetId, query: { pattern: 'path-3' }, limit: 2 })).rows).toBe(
      2,
    );
  });

  it('ranks the vertices of a run, and offers its tables', async () => {
    const done = await run({ pattern: 'path-3', participation: true });
    expect(await ask('participation', { runId: done.id, limit: 1 })).toEqual({
      top: [{ code: 2, id: '=1+1', name: 'Annie', label: '2.5', count: '5' }],
      vertices: 4,
    });
    const rowsOf = async (name) => {
      await apiOf(engine).export.write({ subjectId: done.id, name, file, exact: true });
      return readFileSync(file, 'utf8').trim().split(/\r?\n/).slice(1);
    };
    expect(await rowsOf('matches')).toHaveLength(5);
    expect(await rowsOf('participation')).toEqual(['007,Joanna,4', '7,Ann,4', '=1+1,Annie,5', 'x,x,2']);
    const without = await run({ pattern: 'path-3' });
    await expect(ask('participation', { runId: without.id })).rejects.toThrow(
      'did not count for each vertex',
    );
  });

  it('counts labels, and finds vertices with the closest first', async () => {
    expect(await ask('labels', { datasetId, attribute: 'year', limit: 1 })).toEqual({
      attribute: 'year',
      labels: [{ label: '2', count: 2 }],
      total: 2,
    });
    expect((await ask('labels', { datasetId, attribute: 'name', filter: 'NNA' })).labels).toEqual([
      { label: 'Joanna', count: 1 },
    ]);
    expect(await ask('labels', { datasetId, owner: 'rows' })).toEqual({
      attribute: null,
      labels: [],
      total: 0,
    });
    const find = async (text) => (await ask('findVertices', { datasetId, text })).map(({ id }) => id);
    expect([await find('ann'), await find('7'), await find('nobody')]).toEqual([
      ['7', '=1+1', '007'],
      ['7', '007'],
      [],
    ]);
  });

  it('gives a whole neighbourhood when it is small, and says when it is a sample', async () => {
    const whole = await ask('neighbourhood', { datasetId, vertices: [1] });
    expect(whole.vertices.map(({ id, degree }) => `${id}:${degree}`)).toEqual(['7:2', '007:2', '=1+1:3']);
    expect([whole.edges.join(' '), whole.neighbours, whole.sampled]).toEqual(['0,1 0,2 1,2', 2, false]);
    const hub = sandbox.addGraph([
      ['hub', 'small'],
      ['small', 'own'],
      ...range(5000).map((leaf) => ['hub', leaf]),
    ]);
    const sample = await ask('neighbourhood', { datasetId: hub.id, vertices: [0, 1], limit: 20 });
    expect([sample.vertices.length, sample.edges.length, sample.neighbours, sample.sampled]).toEqual([
      22,
      21,
      5001,
      true,
    ]);
    expect(sample.vertices.map(({ id }) => id)).toContain('own');
    await expect(ask('neighbourhood', { datasetId, vertices: [4] })).rejects.toThrow('not distinct vertices');
  });
});

describe('a graph file as a pattern', () => {
  const read = (name, text) => {
    writeFileSync(path.join(folder, name), text);
    return patternOfFile({ file: path.join(folder, name), workingFolder: folder }, monitor);
  };

  it('keeps labels and declared direction, and merges repeats', async () => {
    expect(await read('q.graph', 't 3 2\nv 0 8 1\nv 1 9 2\nv 2 8 1\ne 0 1\ne 1 2\n')).toBe('0:8-1:9, 1-2:8');
    expect(await read('edges.txt', 'p.1 q\nq p.1\nq r\n')).toBe('a-b, b-c');
    expect(
      await read('arcs.gml', 'graph [ directed 1 node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]'),
    ).toBe('1->2');
  });

  it('says why a file cannot be one', async () => {
    await expect(read('apart.txt', '1 2\n3 4\n')).rejects.toThrow('no path joins 3 to 1');
    const long = range(40).map((at) => `${at} ${at + 1}\n`);
    await expect(read('long.txt', long.join(''))).rejects.toThrow('41 vertices');
  });
});
