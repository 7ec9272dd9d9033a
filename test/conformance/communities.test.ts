import assert from 'node:assert/strict';
import { afterAll, beforeAll, it } from 'vitest';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { describeOnBackends } from '../support/backends.ts';
import { describeWithData, readGraph, readJson } from '../support/real-data.ts';
import { range } from '../support/references/counting.ts';
import { readColumns } from '../support/references/graph.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';

/** Each pair once, with the weight of its repeats, or 1. */
function mergedEdges(edges, weighted) {
  const merged = new Map();
  for (const [a, b, weight] of edges.filter(([a, b]) => a !== b)) {
    const key = `${Math.min(a, b)} ${Math.max(a, b)}`;
    merged.set(key, [a, b, weighted ? (merged.get(key)?.[2] ?? 0) + weight : 1]);
  }
  return [...merged.values()];
}

function modularityOf(edges, groups, resolution) {
  const total = edges.reduce((sum, [, , weight]) => sum + weight, 0) || 1;
  const volumes = new Map();
  let score = 0;
  for (const [a, b, weight] of edges) {
    if (groups[a] === groups[b]) score += weight / total;
    for (const end of [a, b]) volumes.set(groups[end], (volumes.get(groups[end]) ?? 0) + weight);
  }
  return [...volumes.values()].reduce((sum, volume) => sum - resolution * (volume / 2 / total) ** 2, score);
}

function connectedParts(edges, groups) {
  const parents = range(groups.length);
  const root = (vertex) => (parents[vertex] === vertex ? vertex : (parents[vertex] = root(parents[vertex])));
  for (const [a, b, weight] of edges) if (weight > 0 && groups[a] === groups[b]) parents[root(a)] = root(b);
  return parents.filter((parent, vertex) => parent === vertex).length;
}

const clique = (first, size) => range(size).flatMap((b) => range(b).map((a) => [first + a, first + b]));
const ringOfCliques = (count, size) =>
  range(count).flatMap((at) => [...clique(at * size, size), [at * size, ((at + 1) % count) * size + 1]]);

describeOnBackends('communities', (backend) => {
  let sandbox, oneThread;
  beforeAll(() => {
    sandbox = new Sandbox({ backend, threads: 3 });
    oneThread = new Sandbox({ backend: 'cpu', threads: 1 });
  });
  afterAll(() => [sandbox, oneThread].forEach((one) => one.close()));

  async function find(graph, parameters, within = sandbox) {
    const run = await within.run(graph, 'communities', parameters);
    return { ...run.result, run, groups: (await readColumns(within, graph, run)).Community };
  }
  const add = (edges, size, options, within = sandbox) =>
    within.addGraph(edges, { vertices: range(size), ...options });

  it('gives connected communities, their true figures and the answer of one thread, on untidy graphs', async () => {
    const random = seeded(4);
    for (let trial = 0; trial < 24; trial++) {
      const size = 2 + Math.floor(400 * random() ** 2);
      const end = () => Math.floor(size * random() ** (1 + (trial % 3)));
      const rows = range(1 + Math.floor(8 * size * random() ** 2)).map(() => [
        end(),
        end(),
        Math.floor(5 * random()) / 4,
      ]);
      const parameters = { weighted: trial % 2 > 0, resolution: [1, 0.3, 4, 1][trial % 4], seed: trial };
      const found = await find(add(rows, size), parameters);
      const { groups } = found;
      const edges = mergedEdges(rows, parameters.weighted);
      assert.deepEqual(groups, (await find(add(rows, size, {}, oneThread), parameters, oneThread)).groups);
      assert.equal(connectedParts(edges, groups), found.communities);
      assert.equal(Math.max(...groups), found.communities);
      assert.ok(Math.abs(found.modularity - modularityOf(edges, groups, parameters.resolution)) < 1e-9);
      assert.ok(found.modularity >= modularityOf(edges, range(size), parameters.resolution) - 1e-9);
      const between = (one, other) =>
        edges.filter(([a, b]) => `${[groups[a], groups[b]].sort()}` === `${[one, other].sort()}`).length;
      for (const { community, vertices, edges: inner } of found.largest.slice(0, 5))
        assert.deepEqual(
          [vertices, inner],
          [groups.filter((group) => group === community).length, between(community, community)],
        );
      for (const { from, to, edges: count } of found.ties.slice(0, 5)) assert.equal(count, between(from, to));
    }
  });

  it('gives the answer of one thread around hubs', async () => {
    const [found, expected] = [
      await find(sandbox.addWorkload('rmat-13'), {}),
      await find(oneThread.addWorkload('rmat-13'), {}, oneThread),
    ];
    assert.deepEqual(found.groups, expected.groups);
    assert.notDeepEqual(found.groups, (await find(sandbox.addWorkload('rmat-13'), { seed: 2 })).groups);
  });

  it('keeps a star whole among more lone vertices than a table in the cache holds', async () => {
    const graph = add([...range(3000).map((leaf) => [0, leaf + 1]), ...clique(4000, 30)], 140_000);
    const { result } = await sandbox.run(graph, 'communities');
    assert.deepEqual(
      result.largest.map(({ vertices, leaders }) => [vertices, leaders[0].id]),
      [
        [3001, '0'],
        [30, '4000'],
      ],
    );
    assert.deepEqual([result.alone, result.communities], [140_000 - 3031, 140_000 - 3029]);
  });

  it('finds a ring’s cliques, joins them at a low resolution, and says what marks them', async () => {
    const labels = range(120).map((vertex) => (vertex < 12 ? 'first' : ['even', 'odd'][vertex % 2]));
    const graph = add(ringOfCliques(10, 12), 120, { labels });
    const { largest, groups, ties } = await find(graph, {});
    assert.deepEqual(
      largest.map(({ density }) => density),
      Array(10).fill(1),
    );
    assert.equal(ties.length, 10);
    assert.deepEqual(
      largest.flatMap(({ community, marks }) => marks.map((mark) => ({ community, ...mark }))),
      [{ community: groups[0], attribute: 'label', value: 'first', inside: 1, overall: 0.1 }],
    );
    assert.equal((await find(graph, { resolution: 0.001 })).communities, 1);
  });

  it('follows weights of any size, and refuses a negative one', async () => {
    for (const unit of [1e-30, 1, 1e30]) {
      const edges = clique(0, 8).map(([a, b]) => [a, b, (a % 2 === b % 2 ? 50 : 1) * unit]);
      const { groups } = await find(add(edges, 8), { weighted: true });
      assert.deepEqual(
        groups.map((group) => group === groups[0]),
        range(8).map((vertex) => vertex % 2 === 0),
      );
    }
    await assert.rejects(
      find(
        add(
          [
            [0, 1, 2],
            [1, 2, -1],
          ],
          3,
        ),
        { weighted: true },
      ),
      /from "1" to "2" weighs -1, and modularity/,
    );
  });

  it('leaves every vertex alone in a graph with no edge', async () => {
    const { communities, modularity, groups } = await find(add([[0, 0]], 3), {});
    assert.deepEqual([communities, modularity, groups], [3, 0, [1, 2, 3]]);
  });

  it('gives the same answer when the device has no room', async () => {
    const small = new Sandbox({ backend, memoryLimit: 200_000 });
    const found = await find(small.addWorkload('rmat-11'), {}, small).finally(() => small.close());
    assert.deepEqual(found.groups, (await find(sandbox.addWorkload('rmat-11'), {})).groups);
  });

  it('reports rising progress, and stops when it is cancelled', async () => {
    const [cancel, fractions] = [new CancelFlag(), []];
    const report = ({ fraction }) =>
      fraction !== undefined && fractions.push(fraction) === 6 && cancel.cancel();
    await assert.rejects(sandbox.run(sandbox.addWorkload('rmat-11'), 'communities', {}, { cancel, report }), {
      code: 'cancelled',
    });
    assert.deepEqual(
      fractions,
      [...fractions].sort((a, b) => a - b),
    );
  });

  describeWithData('on real graphs', () => {
    const files = {
      facebook: 'facebook_combined.txt',
      'ca-grqc': 'CA-GrQc.txt',
      'ca-hepph': 'CA-HepPh.txt',
      'email-enron': 'Email-Enron.txt',
      hprd: 'HPRD.graph',
    };
    for (const [name, file] of Object.entries(files)) {
      it(`comes within 0.003 of igraph’s modularity on ${name}`, async () => {
        const { result } = await sandbox.run(
          sandbox.addGraph(...readGraph(`graphs/${name}/${file}`)),
          'communities',
        );
        const expected = readJson('graphs/structure.json')[name].leiden_modularity;
        assert.ok(result.modularity > expected - 0.003, `${result.modularity}`);
      });
    }
  });
});
