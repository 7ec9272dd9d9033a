import assert from 'node:assert/strict';
import { afterAll, it } from 'vitest';
import { pageOfMatches } from '../../electron/analyses/mining/matching/list.ts';
import { topParticipants } from '../../electron/analyses/mining/matching/participation.ts';
import { assertCancels } from '../support/counting-checks.ts';
import { describeMining } from '../support/mining-backends.ts';
import { countByPlan, withJob } from '../support/pattern-cases.ts';
import { choose, completeGraph, range } from '../support/references/counting.ts';
import { Sandbox } from '../support/sandbox.ts';

const star = (leaves, hub = 'hub') => range(leaves).map((leaf) => [hub, leaf]);
const falling = (n, k) => range(k).reduce((value, at) => value * BigInt(n - at), 1n);

describeMining('patterns', (backend, { slow }) => {
  const sandbox = new Sandbox({ backend });
  afterAll(() => sandbox.close());
  const count = (dataset, pattern, more) => countByPlan(sandbox, dataset, { pattern, ...more });
  const run = async (dataset, pattern, more) =>
    (await sandbox.run(dataset, 'match', { pattern, ...more })).result;

  it('gives subgraphs and embeddings, by formula and by plan alike', async () => {
    const cases = [
      [completeGraph(3), 'path-3', false, 3n, 6n],
      [completeGraph(3), 'path-3', true, 0n, 0n],
      [completeGraph(4), 'cycle-4', false, 3n, 24n],
      [completeGraph(3), 'a-b, b-a, a-b', false, 3n, 6n],
      [star(3000), 'star-4', false, 4_495_501_000n, 26_973_006_000n],
      [star(5), 'triangle', false, 0n, 0n],
      [[], 'cycle-6', false, 0n, 0n],
    ];
    for (const [edges, pattern, induced, subgraphs, embeddings] of cases) {
      const dataset = sandbox.addGraph(edges);
      const result = await run(dataset, pattern, { induced });
      assert.deepEqual([result.subgraphs, result.embeddings], [String(subgraphs), String(embeddings)]);
      assert.equal(await count(dataset, pattern, { induced }), subgraphs);
    }
  });

  it('does not take a wildcard to be symmetric with a label', async () => {
    const dataset = sandbox.addGraph([[0, 1]], { vertices: [0, 1], labels: ['X', 'X'] });
    assert.deepEqual(await run(dataset, 'a:X-b'), {
      subgraphs: '2',
      embeddings: '2',
      symmetries: '1',
      notices: [],
    });
    assert.equal((await run(dataset, 'a:X-b:X')).subgraphs, '1');
    assert.equal((await run(dataset, 'a:X')).subgraphs, '2');
  });

  it('counts 0 for an unknown label, and says why', async () => {
    const labelled = sandbox.addGraph([[0, 1]], { vertices: [0, 1], labels: ['X', 'X'], edgeLabels: ['p'] });
    const bare = sandbox.addGraph([[0, 1]]);
    const cases = [
      [labelled, 'a:Z-b', '0', /No vertex has the label "Z"/],
      [labelled, 'a-[z]-b', '0', /No edge has the label "z"/],
      [labelled, 'a-b, a!-[z]-b', '1', /No edge has the label "z"/],
      [bare, 'a:X-b', '0', /no vertex labels/],
      [bare, 'a-[p]-b', '0', /no edge labels/],
    ];
    for (const [dataset, pattern, subgraphs, notice] of cases) {
      const result = await run(dataset, pattern, { participation: true });
      assert.equal(result.subgraphs, subgraphs);
      assert.match(result.notices.join(), notice);
    }
  });

  it('refuses an unknown attribute or anchor, and frequent patterns without labels', async () => {
    const dataset = sandbox.addGraph(completeGraph(3));
    await assert.rejects(run(dataset, 'triangle', { label: 'colour' }), /no attribute "colour"/);
    await assert.rejects(run(dataset, 'triangle', { anchor: '9' }), /has no vertex with the id "9"/);
    await assert.rejects(run(dataset, 'a-b, c-d'), /not connected/);
    await assert.rejects(sandbox.run(dataset, 'frequent', {}), /needs vertex labels/);
  });

  it('is exact far past 2^64, in all and at each vertex', async () => {
    const vertices = ['hub', ...range(3000)];
    const dataset = sandbox.addGraph(star(3000), { vertices, labels: vertices.map(() => 'X') });
    const pattern = range(31).map((leaf) => `hub:X-v${leaf}`);
    const { id, result } = await sandbox.run(dataset, 'match', {
      pattern: pattern.join(),
      participation: true,
    });
    assert.deepEqual(
      [result.subgraphs, result.embeddings],
      [choose(3000, 31), falling(3000, 31)].map(String),
    );
    const { top, vertices: involved } = await sandbox.withSession(dataset, async (session) =>
      topParticipants(session, id, 2),
    );
    assert.deepEqual(
      top.map((vertex) => [vertex.id, BigInt(vertex.count)]),
      [
        ['hub', choose(3000, 31)],
        ['0', choose(2999, 30)],
      ],
    );
    assert.equal(involved, 3001);
  });

  it('subtracts overlapping tails exactly, between two hubs', async () => {
    const leaves = 70_000;
    const dataset = sandbox.addGraph([['p', 'q'], ...star(leaves, 'p'), ...star(leaves, 'q')]);
    const doubleStar = 'a-b, a-c, a-d, a-e, b-f, b-g, b-h';
    assert.equal(await count(dataset, doubleStar), choose(leaves, 3) * choose(leaves - 3, 3));
    assert.equal(await count(dataset, 'diamond'), choose(leaves, 2));
  });

  it("does not try a hub's leaves in pairs for wildcards that need two neighbours", async () => {
    const vertices = ['hub', ...range(600)];
    const dataset = sandbox.addGraph([...star(600), [0, 1], [1, 2], [2, 3]], {
      vertices,
      labels: vertices.map(() => 'X'),
    });
    // There are two 4-cycles and one 5-cycle, and any of a cycle's vertices can be the labelled one.
    for (const [pattern, subgraphs] of [
      ['a:X-b-c-d-a', 2n * 4n],
      ['a:X-b-c-d-e-a', 5n],
    ]) {
      let steps = 0;
      const watch = { tuning: { milliseconds: 0 }, report: () => assert.ok(++steps < 6000, pattern) };
      assert.equal(await countByPlan(sandbox, dataset, { pattern }, watch), subgraphs);
    }
  });

  it('is right where most rows have no bitmap', async () => {
    // A ring in which each vertex is joined to the next 12, with a hub over a stretch of it.
    const [size, reach, stretch] = slow ? [12_000, 3, 300] : [40_000, 12, 5000];
    const ring = range(size).flatMap((at) => range(reach).map((step) => [at, (at + step + 1) % size]));
    const dataset = sandbox.addGraph([...ring, ...star(stretch)]);
    const underHub = range(stretch).reduce((sum, at) => sum + choose(Math.min(reach, at), 2), 0n);
    assert.equal(await count(dataset, 'clique-4'), BigInt(size) * choose(reach, 3) + underHub);
    for (const pattern of ['path-3', 'diamond'])
      assert.equal(
        String(await count(dataset, pattern, { induced: true })),
        (await run(dataset, pattern, { induced: true })).subgraphs,
      );
  });

  it('counts and lists under hubs that share over a thousand neighbours', async () => {
    // Their common neighbours are more than a GPU thread can keep. Every hundredth is joined to the next.
    const leaves = 1100;
    const rungs = range(leaves / 100).map((at) => [100 * at, 100 * at + 1]);
    const hubs = ['p', 'q', 'r'];
    const edges = [['p', 'q'], ['q', 'r'], ...hubs.flatMap((hub) => star(leaves, hub)), ...rungs];
    const vertices = [...hubs, ...range(leaves)];
    const dataset = sandbox.addGraph(edges, {
      vertices,
      labels: vertices.map((v) => (hubs.includes(v) ? v : 'X')),
    });
    const both = (leaf) => `a:p-${leaf}:X, b:q-${leaf}, c:r-${leaf}`;
    const pattern = `a-b-c, ${both('x')}, ${both('y')}`;
    assert.equal(await count(dataset, pattern), choose(leaves, 2));
    assert.equal(await count(dataset, `${pattern}, x!-y`), choose(leaves, 2) - BigInt(rungs.length));
    assert.equal(await count(dataset, `${pattern}, x-y`), BigInt(rungs.length));
    const page = await withJob(sandbox, dataset, { pattern: `${pattern}, x-y` }, (job) =>
      pageOfMatches(job, 100),
    );
    const found = page.matches.map((match) =>
      match
        .slice(3)
        .map(({ id }) => Number(id))
        .sort((a, b) => a - b),
    );
    assert.deepEqual(
      found.sort(([a], [b]) => a - b),
      rungs,
    );
  });

  it('matches a dense pattern of 32 labelled vertices', async () => {
    const labels = range(34).map((at) => `L${Math.min(at, 31)}`);
    const edges = completeGraph(34).filter(([a, b]) => (a * b) % 5 !== 1 || b > 30);
    const dataset = sandbox.addGraph(edges, { vertices: range(34), labels });
    const pattern = edges.filter(([, b]) => b < 32).map(([a, b]) => `v${a}:L${a}-v${b}:L${b}`);
    for (const induced of [false, true]) assert.equal(await count(dataset, pattern.join(), { induced }), 3n);
  });

  it('stops inside a single root, in bounded memory, and then runs again', async () => {
    const dataset = sandbox.addGraph(completeGraph(300));
    const seen = [];
    await assertCancels(
      (monitor) => countByPlan(sandbox, dataset, { pattern: 'cycle-8', anchor: '7' }, monitor),
      (progress) => seen.push(progress) === 3,
    );
    assert.ok(BigInt(seen[2].count) > BigInt(seen[0].count) && seen[2].fraction < 0.01);
    const { peakBytes } = await sandbox.withSession(dataset, (session) => session.backend.memoryUse());
    assert.ok(peakBytes < (backend === 'cpu' ? 2 ** 27 : 2 ** 32));
    if (slow) assert.equal(await count(dataset, 'path-3'), 3n * choose(300, 3));
    else assert.equal(await count(dataset, 'cycle-4'), 3n * choose(300, 4));
  });

  it('reports a count and a fraction that only rise', async () => {
    const seen = [];
    const watch = { tuning: { milliseconds: 0 }, report: (progress) => seen.push(progress) };
    const total = await countByPlan(
      sandbox,
      sandbox.addGraph(completeGraph(9)),
      { pattern: 'cycle-6' },
      watch,
    );
    assert.equal(total, 60n * choose(9, 6));
    assert.deepEqual([seen.at(-1).count, seen.at(-1).fraction], [String(total), 1]);
    assert.ok(seen.some(({ fraction }) => fraction > 0 && fraction < 1));
    for (const [at, next] of seen.slice(1).entries())
      assert.ok(BigInt(next.count) >= BigInt(seen[at].count) && next.fraction > seen[at].fraction - 1e-5);
  });

  it('gives the first of countless matches at once', async () => {
    const dataset = sandbox.addGraph(completeGraph(300));
    const page = await withJob(sandbox, dataset, { pattern: 'clique-8' }, (job) => pageOfMatches(job, 10));
    assert.equal(
      new Set(
        page.matches.map((match) =>
          match
            .map(({ id }) => id)
            .sort()
            .join(),
        ),
      ).size,
      10,
    );
  });

  it('refuses a plan that refers to what is not there', () =>
    sandbox.withSession(
      sandbox.addGraph(completeGraph(3)),
      async ({ backend: device, views, dataset, scope }) => {
        const graph = scope.own(await device.uploadCsr(views.simpleGraph(dataset)));
        const any = { probes: [], low: 0, high: 3, above: [], below: [] };
        const start = async (pool, probe) => {
          const probes = [{ relation: 0, level: 0, absent: false, ...probe }];
          const plan = {
            levels: [{ ...any, distinct: [] }],
            sets: [],
            pools: [{ ...any, probes, exclusions: [], least: 1, ...pool }],
            terms: [{ coefficient: 1, factors: [{ pool: 0, less: 0 }] }],
          };
          return scope.own(await device.startSearch({ graph, plan }));
        };
        assert.equal((await device.advanceSearch({ search: await start(), milliseconds: 1000 })).count, 6n);
        for (const fault of [
          [{ high: 4 }],
          [{ parent: 0 }],
          [{ above: [1] }],
          [{}, { relation: 1 }],
          [{}, { level: 1 }],
        ])
          await assert.rejects(start(...fault), /plan is malformed/);
      },
    ));
});
