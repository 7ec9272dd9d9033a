import assert from 'node:assert/strict';
import { afterAll, beforeAll, it } from 'vitest';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { describeOnBackends, isSoftware } from '../support/backends.ts';
import { describeWithData, readGraph } from '../support/real-data.ts';
import { range } from '../support/references/counting.ts';
import {
  adjacencyOf,
  readColumns,
  referenceHarmonic,
  referencePageRank,
  untidyGraph,
} from '../support/references/graph.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';

const path = (length) => range(length - 1).map((vertex) => [vertex, vertex + 1]);

function assertNear(actual, expected, slack, what) {
  assert.ok(Math.abs(actual - expected) <= slack, `${what}: ${actual} against ${expected}`);
}

describeOnBackends('propagation', (backend) => {
  const slow = isSoftware(backend);
  let sandbox;
  beforeAll(() => {
    sandbox = new Sandbox({ backend });
  });
  afterAll(() => sandbox.close());

  /** The errors of all the vertices together are within 1e-6. */
  async function assertPageRank(edges, options, parameters = {}) {
    const graph = sandbox.addGraph(edges, options);
    const run = await sandbox.run(graph, 'pagerank', parameters);
    const adjacency = adjacencyOf(edges, {
      selfLoops: parameters.directed !== false,
      ...options,
      ...parameters,
    });
    const starts = parameters.separately ? parameters.from.map((id) => [id]) : [parameters.from];
    const columns = Object.values(await readColumns(sandbox, graph, run));
    assert.equal(run.result.converged, true);
    assert.equal(columns.length, starts.length);
    columns.forEach((scores, at) => {
      const expected = referencePageRank(adjacency, { ...parameters, from: starts[at] });
      const error = scores.reduce((sum, score, vertex) => sum + Math.abs(score - expected[vertex]), 0);
      assertNear(error, 0, 1e-6, `column ${at} of ${JSON.stringify(parameters)}`);
    });
    const listed = run.result.scores;
    assert.deepEqual(
      listed.map(({ score }) => score),
      columns[0].toSorted((a, b) => b - a).slice(0, 20),
    );
    for (const { id, score } of listed) assert.equal(columns[0][adjacency.codes.get(id)], score);
    return run;
  }

  it('ranks untidy graphs, with and without direction, weights and a personalisation', async () => {
    const random = seeded(3);
    for (let trial = 0; trial < (slow ? 4 : 24); trial++) {
      const size = 3 + Math.floor(60 * random());
      const { edges, vertices } = untidyGraph(random, size, 1 + Math.floor(3 * size * random()));
      const personal = [{}, { from: ['0', String(size - 1)] }, { from: ['2', '0', '1'], separately: true }][
        trial % 3
      ];
      const damping = slow ? 0.5 : [0.85, 0, 0.95, 0.5, 0.3][trial % 5];
      await assertPageRank(
        edges,
        { vertices },
        { directed: trial % 2 > 0, weighted: trial % 4 > 1, damping, ...personal },
      );
    }
  });

  it('counts self-loops on undirected edges too, and rows as weights where there are none', async () => {
    const random = seeded(5);
    for (const parameters of [{}, { weighted: true }, { weighted: true, directed: true }]) {
      const { edges, vertices } = untidyGraph(random, 12, 80);
      await assertPageRank(
        edges.map((edge) => edge.slice(0, 2)),
        { vertices },
        { damping: 0.5, ...parameters },
      );
    }
  });

  it('gives a dangling vertex’s mass to the teleport vector', async () => {
    const graph = sandbox.addGraph([['a', 'b']], { vertices: ['c'] });
    const { result } = await sandbox.run(graph, 'pagerank', { directed: true, from: ['a'] });
    assert.deepEqual(
      result.scores.map(({ id }) => id),
      ['a', 'b', 'c'],
    );
    [1 / 1.85, 0.85 / 1.85, 0].forEach((score, at) => assertNear(result.scores[at].score, score, 1e-9, at));
  });

  it('is not thrown by the long sum of a bipartite hub', async () => {
    await assertPageRank(range(slow ? 500 : 20_000, 1).map((leaf) => [0, leaf]));
  });

  it('ranks from more vertices than one batch holds', async () => {
    const from = range(131).map(String);
    const { result, history } = await assertPageRank(path(140), {}, { from, separately: true, damping: 0.3 });
    assert.deepEqual([...new Set(history.map(({ batch }) => batch))], [1, 2]);
    assert.deepEqual([result.rankings.at(-20).from, result.rankings.at(-20).id], ['130', '130']);
  });

  it('says when it stops short, and can be cancelled', async () => {
    const graph = sandbox.addGraph(path(50));
    const { result, history } = await sandbox.run(graph, 'pagerank', { from: ['0'], maxIterations: 3 });
    assert.deepEqual([result.converged, result.iterations], [false, 3]);
    assert.match(result.notices[0], /Allow more iterations/);
    assert.deepEqual(
      history.map(({ iteration }) => iteration),
      [0, 1, 2, 3],
    );
    const cancel = new CancelFlag();
    const record = ({ iteration }) => iteration === 2 && cancel.cancel();
    await assert.rejects(sandbox.run(graph, 'pagerank', {}, { cancel, record }), { code: 'cancelled' });
  });

  it('names what it refuses', async () => {
    const signed = sandbox.addGraph(
      [
        ['a', 'b', 1],
        ['b', 'c', -2],
      ],
      { vertices: ['a', 'b', 'c'], labels: ['x', undefined, undefined] },
    );
    const plain = sandbox.addGraph(path(3));
    const blank = sandbox.addGraph(path(2), { vertices: [0, 1], labels: [undefined, undefined] });
    for (const [graph, analysis, parameters, message] of [
      [signed, 'pagerank', { weighted: true }, /from "b" to "c" weighs -2/],
      [signed, 'propagate', { weighted: true }, /from "b" to "c" weighs -2/],
      [signed, 'pagerank', { from: ['z'] }, /no vertex with the id "z"/],
      [signed, 'propagate', { unknown: '?' }, /No vertex has "\?"/],
      [plain, 'pagerank', { weighted: true }, /has no edge weights/],
      [plain, 'propagate', {}, /needs vertex labels/],
      [blank, 'propagate', {}, /No vertex has a label/],
    ])
      await assert.rejects(sandbox.run(graph, analysis, parameters), { code: 'input', message });
    assert.equal((await sandbox.run(signed, 'pagerank')).result.scores[0].id, 'b');
  });

  async function assertHarmonic(edges, options, parameters = {}) {
    const graph = sandbox.addGraph(edges, options);
    const run = await sandbox.run(graph, 'propagate', parameters);
    const columns = await readColumns(sandbox, graph, run);
    const expected = referenceHarmonic(
      adjacencyOf(edges, { ...options, ...parameters }),
      columns['Known label'],
    );
    assert.equal(run.result.converged, true);
    expected.forEach((scores, vertex) => {
      const [label, confidence] = [columns['Propagated label'][vertex], columns.Confidence[vertex]];
      if (scores.size === 0) return assert.deepEqual([label, confidence], [null, null]);
      assertNear(confidence, Math.max(...scores.values()), 1e-5, `the best score of ${vertex}`);
      assertNear(scores.get(label), confidence, 1e-5, `the label of ${vertex}`);
      for (const [other, score] of run.result.labelCount > 16 ? [] : scores)
        assertNear(columns[`Score of ${other}`][vertex], score, 1e-5, `${other} at ${vertex}`);
    });
    assert.equal(run.result.unreached, expected.filter(({ size }) => size === 0).length);
    return { ...run, columns };
  }

  it('spreads labels over untidy graphs, and leaves a component with no label alone', async () => {
    const random = seeded(4);
    let unreached = 0;
    for (let trial = 0; trial < (slow ? 2 : 20); trial++) {
      const size = 10 + Math.floor(60 * random());
      const { edges, vertices } = untidyGraph(random, size, Math.floor(size * (1 + random())));
      const labels = vertices.map((vertex) =>
        vertex === 1 || random() < 0.15 ? 'xyz'[Math.floor(3 * random())] : undefined,
      );
      unreached += (await assertHarmonic(edges, { vertices, labels }, { weighted: trial % 2 > 0 })).result
        .unreached;
    }
    assert.ok(unreached > 0);
  });

  it('crosses a long path in about as many steps as it has vertices, and breaks a tie by the commoner label', async () => {
    const length = slow ? 41 : 301;
    const vertices = [...range(length), 'lone'];
    const labels = vertices.map((vertex) => ({ 0: 'left', [length - 1]: 'right', lone: 'right' })[vertex]);
    const { result, columns } = await assertHarmonic(path(length), { vertices, labels });
    assert.ok(result.iterations < 4 * length, `${result.iterations} iterations`);
    assert.equal(columns['Propagated label'][(length - 1) / 2], 'right');
  });

  it('takes thousands of labels', async () => {
    const count = slow ? 130 : 1100;
    const vertices = range(2 * count);
    const edges = range(count).flatMap((at) => [
      [at, count + at, 3],
      [(at + 1) % count, count + at, 1],
    ]);
    const labels = vertices.map((vertex) => (vertex < count ? `label ${vertex}` : undefined));
    const { result, history } = await assertHarmonic(edges, { vertices, labels }, { weighted: true });
    assert.deepEqual([result.labelCount, result.predicted], [count, count]);
    assert.ok(history.length < 100);
  });

  it('finds a label behind a vanishing weight', async () => {
    const edges = [
      ['a', 'b', 1e-20],
      ['b', 'c', 1],
      ['c', 'd', 3e-20],
    ];
    const labels = ['x', undefined, undefined, 'y'];
    const { columns } = await assertHarmonic(edges, { vertices: [...'abcd'], labels }, { weighted: true });
    assert.deepEqual(columns['Propagated label'], [...'xyyy']);
  });

  it('calls a vertex unreached only if no path joins it to a label, however soon it stops', async () => {
    const vertices = [...range(50), 'lone'];
    const labels = vertices.map((vertex) => (vertex === 0 ? 'x' : undefined));
    const graph = sandbox.addGraph(path(50), { vertices, labels });
    const { result } = await sandbox.run(graph, 'propagate', { maxIterations: 3 });
    assert.deepEqual([result.converged, result.predicted, result.unreached], [false, 49, 1]);
  });

  it('takes "?" and "unknown" for no label, unless told otherwise', async () => {
    const options = { vertices: range(4), labels: ['x', '?', 'Unknown', 'y'] };
    const { columns } = await assertHarmonic(path(4), options);
    assert.deepEqual(columns['Propagated label'], [...'xxyy']);
    assert.equal((await assertHarmonic(path(4), options, { unknown: '' })).result.known, 4);
  });

  if (backend === 'cpu') {
    it('labels each half of a path of 30,000 by its nearer end', async () => {
      const vertices = range(30_000);
      const labels = vertices.map((vertex) => ({ 0: 'left', 29_999: 'right' })[vertex]);
      const graph = sandbox.addGraph(path(30_000), { vertices, labels });
      const run = await sandbox.run(graph, 'propagate');
      const columns = await readColumns(sandbox, graph, run);
      assert.deepEqual([run.result.converged, run.result.unreached], [true, 0]);
      for (const vertex of vertices) {
        assert.equal(columns['Propagated label'][vertex], vertex < 15_000 ? 'left' : 'right');
        assertNear(columns['Score of right'][vertex], vertex / 29_999, 1e-7, vertex);
      }
    });

    it('solves a long strip whose weights span twelve orders of magnitude', async () => {
      const [random, vertices] = [seeded(6), range(6000)];
      const edges = vertices.flatMap((vertex) =>
        [1, 2, 3]
          .filter((step) => vertex >= step)
          .map((step) => [vertex - step, vertex, 10 ** (12 * random())]),
      );
      const labels = vertices.map((vertex) => ({ 0: 'x', 2000: 'y', 5000: 'z' })[vertex]);
      await assertHarmonic(edges, { vertices, labels }, { weighted: true });
    });
  }

  it('holds out a seeded share, whose labels change no prediction', async () => {
    const vertices = range(40);
    const labels = vertices.map((vertex) => (vertex % 10 === 9 ? '?' : vertex < 25 ? 'low' : 'high'));
    const parameters = { holdOut: 0.5, unknown: '?' };
    const first = await assertHarmonic(path(40), { vertices, labels }, parameters);
    const hidden = vertices.filter(
      (vertex) => labels[vertex] !== '?' && first.columns['Known label'][vertex] === null,
    );
    const right = hidden.filter((vertex) => first.columns['Propagated label'][vertex] === labels[vertex]);
    assert.deepEqual(
      [first.result.heldOut, hidden.length, first.result.accuracy],
      [18, 18, right.length / 18],
    );
    const changed = labels.map((label, vertex) => (hidden.includes(vertex) ? 'other' : label));
    const second = await assertHarmonic(path(40), { vertices, labels: changed }, parameters);
    assert.deepEqual(second.columns['Propagated label'], first.columns['Propagated label']);
    assert.equal(second.result.accuracy, 0);
    const reseeded = await assertHarmonic(path(40), { vertices, labels }, { ...parameters, seed: 2 });
    assert.notDeepEqual(reseeded.columns['Known label'], first.columns['Known label']);
  });

  describeWithData('on real graphs', () => {
    for (const name of [
      'ca-grqc/CA-GrQc.txt',
      'facebook/facebook_combined.txt',
      'email-enron/Email-Enron.txt',
    ])
      it(`ranks ${name}`, () => assertPageRank(...readGraph(`graphs/${name}`)));

    it('ranks facebook along its arcs, from three vertices at once', () =>
      assertPageRank(...readGraph('graphs/facebook/facebook_combined.txt'), {
        directed: true,
        from: ['0', '107', '4038'],
        separately: true,
      }));

    it('recovers most of citeseer’s labels from a fifth of them', async () => {
      const { result } = await assertHarmonic(...readGraph('graphs/citeseer/citeseer.lg'), { holdOut: 0.8 });
      assert.ok(result.accuracy > 2 * result.baselineAccuracy, `accuracy ${result.accuracy}`);
    });
  });
});
