import assert from 'node:assert/strict';
import { afterAll, it } from 'vitest';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { describeOnBackends } from '../support/backends.ts';
import { describeWithData, readGraph, readJson } from '../support/real-data.ts';
import {
  allPairs,
  denseMatrix,
  leadingVector,
  product,
  transposed,
} from '../support/references/centrality.ts';
import { range } from '../support/references/counting.ts';
import { readColumns, untidyGraph } from '../support/references/graph.ts';
import { Sandbox } from '../support/sandbox.ts';
import { leastLimit, runWith } from '../support/scale-cases.ts';
import { seeded } from '../support/seeded.ts';

const chain = (length) => range(length - 1).map((vertex) => [vertex, vertex + 1]);

/** Weights in tenths, so that many paths tie, as 0.1 + 0.2 and 0.3 do. */
function tiedGraph(random, size) {
  const { edges, vertices } = untidyGraph(random, size, 1 + Math.floor(3 * size * random()));
  return { vertices, edges: edges.map(([from, to]) => [from, to, Math.ceil(4 * random()) / 10]) };
}

function assertClose(actual, expected, what, slack = 1e-9) {
  assert.equal(actual.length, expected.length);
  expected.forEach((value, at) =>
    assert.ok(
      Math.abs(actual[at] - value) <= slack * Math.max(1, value),
      `${what} at ${at}: ${actual[at]}, not ${value}`,
    ),
  );
}

describeOnBackends('centrality', (backend) => {
  const sandbox = new Sandbox({ backend });
  afterAll(() => sandbox.close());

  async function measure(graph, parameters, observer) {
    const run = await sandbox.run(graph, 'centrality', parameters, observer);
    return { ...run, columns: Object.values(await readColumns(sandbox, graph, run)) };
  }

  it('gives betweenness and closeness as they are defined, on untidy graphs', async () => {
    const random = seeded(1);
    for (let trial = 0; trial < 18; trial++) {
      const size = trial < 6 ? 70 : 2 + Math.floor(40 * random());
      const { edges, vertices } = tiedGraph(random, size);
      const weights = [{}, { weighted: true }, { weighted: true, weightsAre: 'strengths' }][trial % 3];
      const choice = { directed: trial % 2 > 0, ...weights };
      // Whole numbers, whose sums a float32 holds exactly.
      if (choice.weightsAre) for (const edge of edges) edge[2] = Math.round(10 * edge[2]) - 1;
      const graph = sandbox.addGraph(edges, { vertices });
      const expected = allPairs(size, edges, choice);
      for (const name of ['betweenness', 'closeness']) {
        const { columns, result } = await measure(graph, { measure: name, ...choice });
        assertClose(columns[0], expected[name](), `${name} ${JSON.stringify(choice)}`);
        assert.deepEqual([result.sample, result.scores[0].score], [undefined, Math.max(...columns[0])]);
      }
    }
  });

  it('gives the leading eigenvectors, with and without direction and weights', async () => {
    const random = seeded(2);
    for (let trial = 0; trial < 8; trial++) {
      const size = 8 + Math.floor(20 * random());
      const { edges, vertices } = tiedGraph(random, size);
      edges.push([0, 1, 0.5], [1, 2, 0.25], [2, 0, 0.5], [1, 0, 1]);
      const choice = { directed: trial % 2 > 0, weighted: trial % 4 > 1 };
      const graph = sandbox.addGraph(edges, { vertices });
      const arcs = denseMatrix(size, edges, choice, (a, b) => a + b, 0);
      const eigenvector = leadingVector(transposed(arcs));
      const hits = [product(transposed(arcs), arcs), product(arcs, transposed(arcs))].map(leadingVector);
      for (const [name, expected] of Object.entries({
        eigenvector: [eigenvector],
        hits: choice.directed ? hits : [eigenvector],
      })) {
        const { columns, result } = await measure(graph, { measure: name, ...choice });
        assert.deepEqual([result.converged, columns.length], [true, expected.length]);
        expected.forEach((scores, at) => assertClose(columns[at], scores, `${name} in trial ${trial}`, 1e-6));
      }
    }
  });

  it('finds the eigenvector of a long chain, where plain steps would take millions, and clears the other parts', async () => {
    const graph = sandbox.addGraph([...chain(400), ['a', 'b']], { vertices: range(400) });
    const { columns, result } = await measure(graph, { measure: 'eigenvector' });
    const wave = range(400).map(
      (at) => Math.sin((Math.PI * (at + 1)) / 401) / Math.sin((Math.PI * 200) / 401),
    );
    assertClose(columns[0].slice(0, 400), wave, 'the wave', 1e-5);
    assert.deepEqual(columns[0].slice(400), [0, 0]);
    assert.match(result.notices[0], /^2 vertices score 0/);
  });

  it('takes a hub, by every measure', async () => {
    const leaves = 3000;
    const graph = sandbox.addGraph(range(leaves, 1).map((leaf) => [0, leaf]));
    const expected = {
      betweenness: [(leaves * (leaves - 1)) / 2, 0],
      closeness: [1, (leaves + 1) / 2 / leaves],
      eigenvector: [1, leaves ** -0.5],
    };
    for (const [name, [hub, leaf]] of Object.entries(expected))
      assertClose(
        (await measure(graph, { measure: name })).columns[0],
        [hub, ...Array(leaves).fill(leaf)],
        name,
        1e-7,
      );
  });

  it('counts more shortest paths than a float64 holds', async () => {
    const [layers, wide] = [520, 4];
    const edges = range((layers - 1) * wide).flatMap((from) =>
      range(wide).map((to) => [from, (Math.floor(from / wide) + 1) * wide + to]),
    );
    // Beside a large clique the graph counts as shallow, and so the CPU too first tries in batches.
    const clique = range(400 * 400).map((at) => [`c${at % 400}`, `c${Math.floor(at / 400)}`]);
    const graph = sandbox.addGraph([...edges, ...clique], { vertices: range(layers * wide) });
    const expected = range(layers * wide).map(
      (at) => wide * Math.floor(at / wide) * (layers - 1 - Math.floor(at / wide)),
    );
    assertClose(
      (await measure(graph, { directed: true })).columns[0],
      [...expected, ...Array(400).fill(0)],
      'betweenness',
    );
    const { result } = await sandbox.run(graph, 'path', { from: '0', to: String(layers * wide - 1), top: 2 });
    assert.deepEqual([result.length, result.count, result.paths.length], [layers - 1, null, 2]);
  });

  it('samples only the large components, with margins that hold', async () => {
    const random = seeded(3);
    const pick = (below) => Math.floor(below * random() ** 2);
    const large = range(1499, 1).flatMap((vertex) => [0, 1].map(() => [vertex, pick(vertex)]));
    const graph = sandbox.addGraph([...large, ['a', 'b'], ['b', 'c']], { vertices: range(1500) });
    for (const name of ['betweenness', 'closeness']) {
      const [exact] = (await measure(graph, { measure: name })).columns;
      const top = range(1500)
        .sort((a, b) => exact[b] - exact[a])
        .slice(0, 20);
      let covered = 0;
      for (let seed = 0; seed < 20; seed++) {
        const { columns, result } = await measure(graph, { measure: name, sources: 256, seed });
        const [scores, margins] = columns;
        assert.deepEqual(result.sample, { sources: 256, vertices: 1500 });
        assert.deepEqual([scores.slice(1500), margins.slice(1500)], [exact.slice(1500), [0, 0, 0]]);
        covered += top.filter((vertex) => Math.abs(scores[vertex] - exact[vertex]) <= margins[vertex]).length;
      }
      assert.ok(covered > 0.85 * 400 && covered < 400, `${name}: ${covered} of 400 are within their margins`);
    }
  });

  it('names what it refuses, and can be cancelled', async () => {
    const weighing = (weight) =>
      sandbox.addGraph([
        ['a', 'b', 1],
        ['b', 'c', weight],
      ]);
    const [signed, free, lone] = [weighing(-2), weighing(0), sandbox.addGraph([['a', 'a']])];
    for (const [graph, parameters, message] of [
      [signed, { weighted: true }, /"b" to "c" weighs -2, and a shortest path/],
      [signed, { weighted: true, measure: 'hits' }, /"b" to "c" weighs -2/],
      [free, { weighted: true, measure: 'closeness' }, /weighs 0, and closeness needs every length/],
      [free, { directed: true, measure: 'eigenvector' }, /form no cycle/],
      [
        sandbox.addGraph([
          ['a', 'b', 1],
          ['b', 'a', 0],
        ]),
        { directed: true, weighted: true, measure: 'eigenvector' },
        /form no cycle/,
      ],
      [lone, { measure: 'eigenvector' }, /has no edge between two vertices/],
      [lone, { weighted: true, weightsAre: 'lengths' }, /no column of weights/],
    ])
      await assert.rejects(sandbox.run(graph, 'centrality', parameters), { code: 'input', message });
    assert.deepEqual((await measure(lone, { measure: 'closeness' })).columns, [[0]]);
    const cancel = new CancelFlag();
    const report = ({ fraction }) => fraction !== undefined && cancel.cancel();
    await assert.rejects(measure(sandbox.addGraph(chain(3000)), {}, { cancel, report }), {
      code: 'cancelled',
    });
  });

  if (backend === 'cuda')
    it('gives the same in the least memory that it asks for, over many rounds', async () => {
      const { edges, vertices } = tiedGraph(seeded(4), 600);
      const graph = sandbox.addGraph(edges, { vertices });
      for (const name of ['betweenness', 'closeness', 'hits'])
        for (const weighted of [false, true]) {
          const question = [graph, 'centrality', { measure: name, weighted, directed: true }];
          const memoryLimit = await leastLimit(sandbox, {}, ...question);
          const limited = await runWith(sandbox, { memoryLimit }, ...question);
          const [scores] = Object.values(await readColumns(sandbox, graph, limited));
          assertClose(scores, (await measure(graph, question[2])).columns[0], name);
        }
    });

  if (backend !== 'cpu') return;

  it('finds, counts and lists the shortest paths between two vertices', async () => {
    const random = seeded(5);
    for (let trial = 0; trial < 24; trial++) {
      const { edges, vertices } = tiedGraph(random, 16);
      const choice = { directed: trial % 2 > 0, weighted: trial % 4 > 1 };
      const { distances, counts, share } = allPairs(16, edges, choice);
      const lengths = denseMatrix(16, edges, choice, Math.min, Infinity);
      const graph = sandbox.addGraph(edges, { vertices });
      const to = 1 + Math.floor(15 * random());
      const run = await sandbox.run(graph, 'path', { from: '0', to: String(to), top: 3, ...choice });
      const { length, count, paths, notices } = run.result;
      assert.deepEqual([count, new Set(paths.map(String)).size], [counts[0][to], Math.min(count, 3)]);
      if (count === 0) {
        assert.deepEqual([length, notices.length], [null, 1]);
        continue;
      }
      const walked = paths.map((path) =>
        path.slice(1).reduce((sum, id, at) => sum + lengths[path[at]][id], 0),
      );
      assertClose([length, ...walked], Array(paths.length + 1).fill(distances[0][to]), 'the length');
      for (const path of paths) assert.deepEqual([path[0], path.at(-1)], ['0', String(to)]);
      const [shares] = Object.values(await readColumns(sandbox, graph, run));
      assertClose(
        shares,
        vertices.map((via) => (via === 0 || via === to ? 1 : share(0, via, to))),
        'the share',
      );
    }
  });

  it('takes a path to the vertex itself, edges of length 0 and long whole lengths', async () => {
    const graph = sandbox.addGraph([
      ['a', 'b', 0],
      ['b', 'c', 0],
      ['c', 'a', 0],
      ['c', 'd', 16_000_001],
      ['c', 'e', 8_000_000],
      ['e', 'd', 8_000_000],
    ]);
    const between = async (from, to) =>
      (await sandbox.run(graph, 'path', { from, to, weighted: true })).result;
    assert.deepEqual((await between('a', 'a')).paths, [['a']]);
    assert.equal((await between('a', 'c')).length, 0);
    const { length, paths, notices } = await between('c', 'd');
    assert.deepEqual([length, paths], [16_000_000, [[...'ced']]]);
    assert.match(notices[0], /length of 0/);
  });
});

describeOnBackends('betweenness', (backend) =>
  describeWithData('of real graphs', () => {
    const files = {
      facebook: 'facebook_combined.txt',
      'ca-grqc': 'CA-GrQc.txt',
      'ca-hepph': 'CA-HepPh.txt',
      hprd: 'HPRD.graph',
    };
    for (const [name, file] of Object.entries(files).slice(0, backend === 'webgpu' ? 1 : 4))
      it(`agrees with igraph on ${name}`, async () => {
        const sandbox = new Sandbox({ backend });
        const graph = sandbox.addGraph(...readGraph(`graphs/${name}/${file}`));
        const { result } = await sandbox.run(graph, 'centrality', { top: 5 }).finally(() => sandbox.close());
        const expected = readJson('graphs/structure.json')[name].betweenness_top;
        assert.deepEqual(
          result.scores.map(({ id }) => id),
          expected.map(([id]) => id),
        );
        assertClose(
          result.scores.map(({ score }) => score),
          expected.map(([, score]) => score),
          name,
          2e-8,
        );
      });
  }),
);
