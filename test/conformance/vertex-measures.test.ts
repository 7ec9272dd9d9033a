import assert from 'node:assert/strict';
import { afterAll, beforeAll, it } from 'vitest';
import { describeOnBackends, isSoftware } from '../support/backends.ts';
import { describeWithData, readGraph } from '../support/real-data.ts';
import { range } from '../support/references/counting.ts';
import {
  adjacencyOf,
  reachableFrom,
  readColumns,
  referenceCores,
  referenceTriangles,
  untidyGraph,
} from '../support/references/graph.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';

describeOnBackends('vertex measures', (backend) => {
  let sandbox;
  beforeAll(() => {
    sandbox = new Sandbox({ backend });
  });
  afterAll(() => sandbox.close());

  async function measure(edges, options, parameters) {
    const graph = sandbox.addGraph(edges, options);
    const run = await sandbox.run(graph, 'measures', parameters);
    return { result: run.result, columns: await readColumns(sandbox, graph, run) };
  }

  function assertCoresAndClustering(adjacency, columns) {
    const triangles = referenceTriangles(adjacency);
    assert.deepEqual(columns['Core number'], referenceCores(adjacency));
    assert.deepEqual(columns.Triangles, triangles);
    assert.deepEqual(
      columns.Clustering,
      adjacency.rows.map(({ size }, vertex) =>
        size < 2 ? 0 : triangles[vertex] / ((size * (size - 1)) / 2),
      ),
    );
  }

  it('agrees with brute force on untidy graphs', async () => {
    const random = seeded(8);
    for (let trial = 0; trial < (isSoftware(backend) ? 4 : 30); trial++) {
      const size = 2 + Math.floor(50 * random());
      const { edges, vertices } = untidyGraph(random, size, 1 + Math.floor(5 * size * random() ** 2));
      const strong = trial % 2 > 0;
      const { result, columns } = await measure(edges, { vertices }, { strong });
      assertCoresAndClustering(adjacencyOf(edges, { vertices }), columns);

      const { rows } = adjacencyOf(edges, { vertices, directed: strong });
      const reach = vertices.map((vertex) => reachableFrom(rows, [vertex]));
      const fellows = vertices.map((vertex) =>
        vertices.filter((other) => reach[vertex].has(other) && reach[other].has(vertex)),
      );
      const components = fellows
        .filter(([first], vertex) => first === vertex)
        .sort((a, b) => b.length - a.length);
      const title = strong ? 'Strong component' : 'Component';
      assert.deepEqual(
        columns[title],
        vertices.map((vertex) => 1 + components.findIndex((one) => one.includes(vertex))),
      );
      assert.deepEqual(
        columns[`${title} size`],
        fellows.map(({ length }) => length),
      );
      assert.deepEqual(
        [result.components, result.largestComponent],
        [components.length, components[0].length],
      );
    }
  });

  it('measures a graph with no edge', async () => {
    const { result } = await measure([['a', 'a']], { vertices: ['b'] });
    assert.deepEqual(
      [result.components, result.largestCore, result.meanClustering, result.transitivity],
      [2, 0, 0, 0],
    );
  });

  it('follows a cycle that is longer than any stack', async () => {
    const edges = range(100_000).map((vertex) => [vertex, (vertex + 1) % 100_000]);
    const { result } = await sandbox.run(sandbox.addGraph(edges), 'measures', {
      strong: true,
      clustering: false,
    });
    assert.deepEqual([result.components, result.largestCore, result.triangles], [1, 2, undefined]);
  });

  if (backend !== 'cpu') {
    it('agrees with the CPU around hubs, and on a chain that takes many rounds to peel', async () => {
      const cpu = new Sandbox();
      const chain = range(30_000).map((vertex) => [vertex, vertex + 1]);
      for (const add of [
        (to) => to.addWorkload(isSoftware(backend) ? 'rmat-9' : 'rmat-15'),
        (to) => to.addGraph(chain),
      ]) {
        const answers = [];
        for (const within of [sandbox, cpu]) {
          const graph = add(within);
          answers.push(await readColumns(within, graph, await within.run(graph, 'measures')));
        }
        assert.deepEqual(...answers);
      }
      cpu.close();
    });
  }

  describeWithData('on real graphs', () => {
    it('agrees with brute force on ca-grqc', async () => {
      const [edges, options] = readGraph('graphs/ca-grqc/CA-GrQc.txt');
      const { result, columns } = await measure(edges, options);
      assertCoresAndClustering(adjacencyOf(edges), columns);
      assert.deepEqual([result.largestComponent, result.triangles], [4158, '48260']);
    });

    it('gives the figures that SNAP publishes for email-enron', async () => {
      const { result } = await sandbox.run(
        sandbox.addGraph(...readGraph('graphs/email-enron/Email-Enron.txt')),
        'measures',
      );
      assert.deepEqual(
        [result.largestComponent, result.triangles, result.meanClustering.toFixed(4)],
        [33696, '727044', '0.4970'],
      );
    });
  });
});
