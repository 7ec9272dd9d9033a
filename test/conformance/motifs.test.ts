import assert from 'node:assert/strict';
import { afterAll, beforeAll, it } from 'vitest';
import { countByFormula } from '../../electron/analyses/mining/counting/count-by-formula.ts';
import { isSoftware } from '../support/backends.ts';
import { assertCancels, describeReferenceGraphs } from '../support/counting-checks.ts';
import { countMatches } from '../../electron/analyses/mining/matching/count.ts';
import { describeMining } from '../support/mining-backends.ts';
import {
  choose,
  completeGraph,
  edgeText,
  listMotifs,
  listSubgraphs,
  range,
  seededGraph,
  shapeName,
  shapeOf,
  shapes,
  starGraph,
} from '../support/references/counting.ts';
import { participationOf, withJob } from '../support/pattern-cases.ts';
import { Sandbox } from '../support/sandbox.ts';

const MOTIF_COUNTS = { 3: 2, 4: 6, 5: 21 };

describeMining('motifs', (backend, { slow }) => {
  let sandbox;
  beforeAll(() => {
    sandbox = new Sandbox({ backend });
  });
  afterAll(() => sandbox.close());
  const motifsOf = async (graph, parameters) =>
    (await sandbox.run(graph, 'motifs', parameters)).result.motifs;
  const byFormula = (graph, shape, induced = false) =>
    sandbox.withSession(graph, (session) => countByFormula(session, shape, induced));

  /** The motifs that occur, by their edges. */
  async function census(graph, size) {
    const motifs = await motifsOf(graph, { size });
    assert.equal(new Set(motifs.map(({ edges }) => shapeName(size, edges))).size, MOTIF_COUNTS[size]);
    return Object.fromEntries(
      motifs.filter(({ count }) => count !== '0').map(({ edges, count }) => [edgeText(edges), count]),
    );
  }

  async function assertCensus(edges) {
    const graph = sandbox.addGraph(edges);
    for (const size of [3, 4, 5]) assert.deepEqual(await census(graph, size), listMotifs(edges, size));
  }

  it('agrees with listing on small random graphs', async () => {
    for (const seed of range(15, 1))
      await assertCensus(seededGraph(4 + 2 * seed, seed, () => [0.12, 0.4, 0.8][seed % 3]));
  });

  it('agrees with listing around small hubs and a dense core', async () => {
    await assertCensus(seededGraph(76, 3, (a, b) => (a < 2 ? 0.93 : b < 14 ? 0.8 : 0.03)));
  });

  it('finds each motif once in itself, and nothing else', async () => {
    for (const size of [3, 4, 5]) {
      for (const { edges } of await motifsOf(sandbox.addGraph([]), { size }))
        assert.deepEqual(await census(sandbox.addGraph(edges), size), { [edgeText(edges)]: '1' });
    }
  });

  it('gives zeros for graphs smaller than a motif', async () => {
    for (const edges of [[], [[0, 0]], [[0, 1]], completeGraph(4)])
      assert.deepEqual(await census(sandbox.addGraph(edges), 5), {});
  });

  it('counts one shape at a time in a small graph, induced or not', async () => {
    const edges = seededGraph(15, 5, (a) => (a < 2 ? 0.9 : 0.5));
    const graph = sandbox.addGraph(edges);
    for (const vertices of [3, 4, 5]) {
      const induced = listMotifs(edges, vertices);
      for (const motif of await motifsOf(graph, { size: vertices })) {
        const shape = { vertices, edges: motif.edges.map((edge) => edge.map((v) => (v + 2) % vertices)) };
        assert.equal(
          await byFormula(graph, shape),
          listSubgraphs(edges, { vertices, edges: motif.edges }),
          motif.name,
        );
        assert.equal(
          await byFormula(graph, shape, true),
          BigInt(induced[edgeText(motif.edges)] ?? 0),
          motif.name,
        );
      }
    }
    assert.equal(await byFormula(graph, shapeOf([[1, 0]])), BigInt(edges.length));
  });

  it('counts any star and any clique, and declines other large shapes', async () => {
    const star = sandbox.addGraph(starGraph(3000));
    assert.equal(await byFormula(star, shapeOf(starGraph(3))), 4_495_501_000n);
    assert.equal(await byFormula(star, shapeOf(starGraph(19))), choose(3000, 19));
    assert.equal(await byFormula(star, shapeOf(starGraph(6)), true), undefined);
    assert.equal(await byFormula(star, shapeOf(range(5).map((v) => [v, v + 1]))), undefined);
    assert.equal(await byFormula(star, shapeOf(completeGraph(7))), 0n);
    assert.equal(
      await byFormula(sandbox.addGraph(completeGraph(68)), shapeOf(completeGraph(34)), true),
      choose(68, 34),
    );
  });

  it('finds only cliques in a dense core', async () => {
    const vertices = slow ? 70 : 200;
    assert.deepEqual(await census(sandbox.addGraph(completeGraph(vertices)), 5), {
      [edgeText(completeGraph(5))]: String(choose(vertices, 5)),
    });
  });

  it('counts the 4-cycles at each vertex as the search does', async () => {
    const lone = { vertices: ['lone', 3, 'apart'] };
    const graphs = [
      sandbox.addGraph([[3, 3], [1, 2], [2, 1], ...seededGraph(90, 6, (a) => (a < 3 ? 0.8 : 0.05))], lone),
      sandbox.addWorkload(slow ? 'rmat-7' : 'rmat-11'),
      sandbox.addWorkload(slow ? 'uniform-7' : backend === 'cpu' ? 'uniform-10' : 'uniform-16'),
    ];
    for (const graph of graphs) {
      const atVertices = (formulas) =>
        withJob(
          sandbox,
          graph,
          { pattern: 'cycle-4' },
          async (job) => participationOf(job, await countMatches(job)),
          { tuning: { formulas } },
        );
      assert.deepEqual(await atVertices(true), await atVertices(false));
    }
  });

  it('counts the cycles of many components under one hub', async () => {
    const [size, copies] = [12, slow ? 100 : 6000];
    const part = seededGraph(size, 2, () => 0.3);
    const edges = range(copies).flatMap((copy) => [
      ...part.map((edge) => edge.map((v) => copy * size + v)),
      ...range(size).map((v) => ['hub', copy * size + v]),
    ]);
    // A cycle through the hub stays within one component.
    const withHub = [...part, ...range(size).map((v) => [v, size])];
    const graph = sandbox.addGraph(edges);
    for (const shape of [shapes.cycle4, shapes.cycle5, shapes.diamond, shapes.house, shapes.wheel])
      assert.equal(await byFormula(graph, shape), BigInt(copies) * listSubgraphs(withHub, shape));
  });

  it('scores small graphs against random ones, the same for the same seed', async () => {
    const graph = sandbox.addGraph(seededGraph(60, 4, (a, b) => (a % 6 === b % 6 ? 0.7 : 0.02)));
    const scored = await motifsOf(graph, { size: 3, randomGraphs: 7, seed: 5 });
    const [path, triangle] = scored;
    assert.ok(triangle.z > 10 && path.z < -10);
    // Every graph with these degrees has the same number of wedges.
    assert.ok(
      Math.abs(path.mean + 3 * triangle.mean - (Number(path.count) + 3 * Number(triangle.count))) < 1e-9,
    );
    assert.notDeepEqual(await motifsOf(graph, { size: 3, randomGraphs: 7, seed: 6 }), scored);

    const other = new Sandbox({ backend: 'cpu', threads: 3 });
    try {
      const same = other.addGraph(seededGraph(60, 4, (a, b) => (a % 6 === b % 6 ? 0.7 : 0.02)));
      assert.deepEqual(
        (await other.run(same, 'motifs', { size: 3, randomGraphs: 7, seed: 5 })).result.motifs,
        scored,
      );
    } finally {
      other.close();
    }
  });

  it('shows progress within the rewiring of a graph, and never goes back', async () => {
    const seen = [];
    const report = (progress) => progress.fraction === undefined || seen.push(progress);
    await sandbox.run(
      sandbox.addGraph(starGraph(90_000)),
      'motifs',
      { size: 3, randomGraphs: 2 },
      { report },
    );
    const rewiring = seen.filter(({ stage }) => stage === 'Rewiring graph 1 of 2');
    assert.ok(new Set(rewiring.map(({ fraction }) => fraction)).size > 2);
    for (const [at, { fraction }] of seen.slice(1).entries())
      assert.ok(fraction >= seen[at].fraction && fraction <= 1);
  });

  it('gives no z-score where the degrees allow only one graph', async () => {
    const [path] = await motifsOf(sandbox.addGraph(starGraph(5)), { size: 3, randomGraphs: 2 });
    assert.deepEqual([path.count, path.mean, path.deviation, path.z], ['10', 10, 0, null]);
  });

  it('cancels in the middle of a long pass, and among random graphs, and then counts again', async () => {
    const scale = isSoftware(backend) ? 12 : slow || backend === 'cpu' ? 17 : 20;
    const large = sandbox.addWorkload(`rmat-${scale}`);
    const passes = { 'Counting cycles': shapes.cycle5, 'Counting common neighbours': shapes.wheel };
    for (const [pass, shape] of Object.entries(passes)) {
      let reports = 0;
      await assertCancels(
        (monitor) => sandbox.withSession(large, (session) => countByFormula(session, shape, false), monitor),
        ({ stage }) => stage === pass && ++reports === 2,
      );
    }
    const graph = sandbox.addGraph(completeGraph(30));
    await assertCancels(
      (observer) => sandbox.run(graph, 'motifs', { randomGraphs: 10_000 }, observer),
      ({ stage }) => stage === 'Random graph 5 of 10000',
    );
    assert.equal(await byFormula(graph, shapes.cycle4), 3n * choose(30, 4));
  });

  describeReferenceGraphs(
    () => sandbox,
    async (graph, expected) => {
      const fours = await census(graph, 4);
      for (const [name, count] of Object.entries(expected.induced_4)) {
        const shape = shapes[name] ?? shapes[`${name}4`];
        assert.equal(fours[shapeName(4, shape.edges)], count, name);
      }
      if (expected.induced_5) assert.deepEqual(await census(graph, 5), expected.induced_5);
      for (const [name, count] of Object.entries(expected.non_induced))
        assert.equal(await byFormula(graph, shapes[name]), BigInt(count), name);
    },
    slow,
  );
});
