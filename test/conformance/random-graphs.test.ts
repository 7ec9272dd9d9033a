import assert from 'node:assert/strict';
import { afterAll, beforeAll, it } from 'vitest';
import { openBackend } from '../../electron/engine/devices/backends.ts';
import { MappedArray } from '../../electron/engine/devices/native/mapped-array.ts';
import { openCpu } from '../../electron/engine/devices/native/native-backend.ts';
import { describeOnBackends } from '../support/backends.ts';
import { range } from '../support/references/counting.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';

/** Rows are [from, to, label?], and so are each random graph's. */
async function rewired(backend, rows, { count = 1, layers, ...task } = {}) {
  const column = (at) =>
    MappedArray.from(
      'int32',
      Int32Array.from(rows, (row) => row[at]),
    );
  const vertices = 1 + rows.reduce((most, [a, b]) => Math.max(most, a, b), 0);
  const given = {
    vertices,
    from: column(0),
    to: column(1),
    ...(layers && { labels: column(2) }),
    seed: 3,
    ...task,
  };
  const graphs = [];
  while (graphs.length < count) {
    const numbers = {
      first: graphs.length,
      most: count - graphs.length,
      layers: Int32Array.from(layers ?? []),
    };
    for (const graph of await backend
      .native('rewiring')
      .rewireEdges({ ...given, ...numbers, onProgress() {} })) {
      const columns = Object.values(graph).map((array) => array.read());
      graphs.push(Array.from(columns[0], (_, at) => columns.map((values) => values[at])));
    }
  }
  return graphs;
}

const keyOf = ([a, b, label], directed) => `${directed || a < b ? [a, b] : [b, a]},${label}`;
const distinct = (rows, directed) => [
  ...new Map(rows.filter(([a, b]) => a !== b).map((row) => [keyOf(row, directed), row])).values(),
];
const degreesOf = (edges, directed) =>
  edges.flatMap(([a, b, label]) => [`${a} ${label}`, `${b} ${label}${directed ? ' in' : ''}`]).sort();

function randomRows(seed, vertices, count, skew) {
  const random = seeded(seed);
  const end = () => Math.floor(vertices * random() ** skew);
  return range(count).map(() => [end(), end(), Math.floor(3 * random())]);
}

describeOnBackends('random graphs', (name) => {
  // With one thread, a card takes even a small graph.
  let backend, threads, sandbox;
  beforeAll(async () => {
    ({ backend } = await openBackend({ backend: name, threads: 1 }));
    threads = openCpu({ threads: 3 });
    sandbox = new Sandbox({ backend: name });
  });
  afterAll(() => [backend, threads, sandbox].forEach((one) => one.close()));

  it('are simple, keep every degree by direction and label, and are the same on any device', async () => {
    const shapes = {
      sparse: [4000, 6001, 1],
      skewed: [3000, 9000, 5],
      dense: [130, 14_000, 1],
      tiny: [4, 5, 1],
    };
    for (const [at, shape] of Object.values(shapes).entries()) {
      for (const [directed, layers] of [[false], [true], [at % 2 > 0, [2, 0]]]) {
        const rows = randomRows(at, ...shape).map((row) => row.slice(0, layers ? 3 : 2));
        const edges = distinct(
          layers ? rows.map(([a, b, label]) => [a, b, label === 1 ? -1 : label]) : rows,
          directed,
        );
        const graphs = await rewired(backend, rows, { directed, layers, count: 2 });
        assert.deepEqual(graphs, await rewired(threads, rows, { directed, layers, count: 2 }));
        assert.equal(distinct(graphs[1], directed).length, edges.length);
        assert.deepEqual(degreesOf(graphs[1], directed), degreesOf(edges, directed));
        const before = new Set(edges.map((edge) => keyOf(edge, directed)));
        const kept = graphs[1].filter((edge) => before.has(keyOf(edge, directed))).length;
        if (at === 0) assert.ok(kept < 30, `${kept} edges stayed`);
      }
    }
  });

  it('fall evenly on all the graphs that have the degrees', async () => {
    const cases = [
      // Six vertices of degree 2, then the permutations of three and of four arcs' heads, and a path of five.
      [70, range(6).map((v) => [v, (v + 1) % 6]), false],
      [6, range(3).map((v) => [v, v + 3]), true],
      [24, range(4).map((v) => [v, v + 4]), true],
      [7, range(4).map((v) => [v, v + 1]), false],
    ];
    for (const [kinds, rows, directed] of cases) {
      const times = new Map();
      for (const graph of await rewired(backend, rows, { directed, count: 40 * kinds })) {
        const key = graph
          .map((edge) => keyOf(edge, directed))
          .sort()
          .join();
        times.set(key, (times.get(key) ?? 0) + 1);
      }
      const chiSquare = [...times.values()].reduce((sum, count) => sum + (count - 40) ** 2 / 40, 0);
      assert.equal(times.size, kinds);
      assert.ok(chiSquare < kinds + 4 * Math.sqrt(2 * kinds), `χ² is ${chiSquare} over ${kinds} graphs`);
    }
  });

  it('give a pattern the z-score that the census gives its shape', async () => {
    const graph = sandbox.addGraph(randomRows(1, 40, 300, 2).map((row) => row.slice(0, 2)));
    const chance = { randomGraphs: 4, seed: 9 };
    const score = ({ mean, deviation, z }) => [mean, deviation, z];
    const scoreOf = async (pattern) =>
      score((await sandbox.run(graph, 'match', { pattern, induced: true, ...chance })).result);
    const { motifs } = (await sandbox.run(graph, 'motifs', { size: 3, ...chance })).result;
    const { triads } = (await sandbox.run(graph, 'triads', chance)).result;
    assert.deepEqual(await scoreOf('triangle'), score(motifs[1]));
    assert.deepEqual(await scoreOf('a->b, b->c, a->c'), score(triads.find(({ name }) => name === '030T')));
    // What the random graphs left in the caches is not taken for the dataset's.
    assert.deepEqual((await sandbox.run(graph, 'motifs', { size: 3, ...chance })).result.motifs, motifs);
  });

  it('keep the labels of vertices and of edges for a pattern', async () => {
    // Vertices pay only within their side, and refund across.
    const rows = distinct(
      randomRows(2, 60, 400, 1).map((row) => row.slice(0, 2)),
      true,
    );
    const graph = sandbox.addGraph(rows, {
      vertices: range(60),
      labels: range(60).map((v) => (v % 2 ? 'odd' : 'even')),
      edgeLabels: rows.map(([a, b]) => (a % 2 === b % 2 ? 'pays' : 'refunds')),
    });
    const count = async (pattern) =>
      (await sandbox.run(graph, 'match', { pattern, randomGraphs: 10 })).result;
    const [payments, within] = [await count('a:odd-[pays]->b'), await count('a:odd-[pays]->b:odd')];
    assert.deepEqual([payments.mean, payments.z], [Number(payments.subgraphs), null]);
    assert.ok(within.z > 8 && Math.abs(within.mean / payments.mean - 0.5) < 0.1, JSON.stringify(within));
    assert.deepEqual(await count('a-[lends]->b').then(({ mean, z }) => [mean, z]), [0, null]);
  });
});
