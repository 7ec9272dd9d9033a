import assert from 'node:assert/strict';
import { afterAll, beforeAll, it } from 'vitest';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { assertCancels, describeReferenceGraphs } from '../support/counting-checks.ts';
import { describeMining } from '../support/mining-backends.ts';
import {
  choose,
  completeGraph,
  listCliques,
  multipartiteCliques,
  multipartiteGraph,
  range,
  seededGraph,
  starGraph,
} from '../support/references/counting.ts';
import { Sandbox } from '../support/sandbox.ts';

function bySize(counts, least, most = Math.max(counts.length - 1, least)) {
  return Object.fromEntries(range(most - least + 1, least).map((size) => [size, String(counts[size] ?? 0)]));
}

describeMining('cliques', (backend, { slow }) => {
  let sandbox;
  beforeAll(() => {
    sandbox = new Sandbox({ backend });
  });
  afterAll(() => sandbox.close());
  const count = async (graph, parameters) => (await sandbox.run(graph, 'cliques', parameters)).result.counts;

  /** `expected` is indexed by size. Each way of asking takes its own path through the search. */
  async function assertCliques(edges, expected, sizes = range(5, 3), everySize = true) {
    const graph = sandbox.addGraph(edges);
    if (everySize) assert.deepEqual(await count(graph, {}), bySize(expected, 3));
    for (const size of sizes) {
      assert.deepEqual(await count(graph, { size }), bySize(expected, size, size));
      assert.deepEqual(await count(graph, { maxSize: size }), bySize(expected, 3, size));
    }
  }

  it('agrees with listing on small random graphs', async () => {
    for (const seed of range(12, 1)) {
      const edges = seededGraph(4 + 3 * seed, seed, () => [0.15, 0.5, 0.75][seed % 3]);
      await assertCliques(edges, listCliques(edges));
    }
  });

  it('agrees with listing where a vertex has many higher neighbours', async () => {
    const edges = seededGraph(330, 7, (a, b) => (b < 12 || a < 6 ? 0.9 : 0.22));
    await assertCliques(edges, listCliques(edges, 6), [3, 4, 5, 6], false);
  });

  it('counts in dense cores of every width', async () => {
    for (const vertices of slow ? [31, 36, 66, 135] : [31, 36, 66, 72, 135, 290]) {
      const parts = [3, 3, 2, 4, ...Array(vertices - 12).fill(1)];
      await assertCliques(multipartiteGraph(parts), multipartiteCliques(parts), [4, 5, 9]);
    }
  });

  it('counts in wide sets that pivoting cannot shrink', async () => {
    const parts = slow ? [60, 40, 20, 8, 4, 2] : [90, 80, 70, 60, 50, 40];
    await assertCliques(multipartiteGraph(parts), multipartiteCliques(parts), [3, 4, 5], false);
  });

  it('counts where the search goes deep', async () => {
    const parts = Array(slow ? 13 : 18).fill(2);
    await assertCliques(multipartiteGraph(parts), multipartiteCliques(parts), range(3, parts.length - 1));
  });

  it('counts in a core too large for shared memory', async () => {
    const vertices = slow ? 270 : 1400;
    const graph = sandbox.addGraph(completeGraph(vertices));
    assert.deepEqual(await count(graph, { size: 4 }), { 4: String(choose(vertices, 4)) });
  });

  it('is exact past 2^64', async () => {
    assert.deepEqual(await count(sandbox.addGraph(completeGraph(68)), { size: 34 }), {
      34: '28453041475240576740',
    });
  });

  it('gives zeros for small graphs without cliques', async () => {
    await assertCliques([[0, 1]], []);
    await assertCliques([[0, 0]], []);
    await assertCliques(starGraph(3000), []);
    assert.deepEqual(await count(sandbox.addGraph([], { vertices: [1, 2] }), { maxSize: 4 }), {
      3: '0',
      4: '0',
    });
    assert.deepEqual(await count(sandbox.addGraph([]), {}), { 3: '0' });
  });

  it('ignores self-loops and repeats in small graphs', async () => {
    const edges = [...completeGraph(3), [1, 1], [1, 0], [0, 1]];
    assert.deepEqual(await count(sandbox.addGraph(edges), {}), { 3: '1' });
  });

  it('refuses sizes that make no sense', async () => {
    const graph = sandbox.addGraph(completeGraph(4));
    await assert.rejects(count(graph, { size: 2 }), /Single size must be at least 3/);
    await assert.rejects(count(graph, { size: 3, maxSize: 4 }), /not both/);
  });

  it('shows a running count inside one root, in bounded memory, and keeps the small sizes when cancelled', async () => {
    // 2^100 maximal cliques, and the search is at once a hundred levels deep.
    const graph = sandbox.addGraph(multipartiteGraph(Array(100).fill(2)));
    const seen = [];
    const kept = [];
    await assertCancels(
      (observer) => sandbox.run(graph, 'cliques', {}, { ...observer, record: (point) => kept.push(point) }),
      (progress) => progress.count && seen.push(BigInt(progress.count)) >= 4 && seen.at(-1) > seen[0],
    );
    assert.deepEqual(
      kept,
      range(Math.max(1, kept.length), 3).map((size) => ({
        size,
        count: String(choose(100, size) << BigInt(size)),
      })),
    );
    const { peakBytes } = await sandbox.withSession(graph, (session) => session.backend.memoryUse());
    assert.ok(peakBytes < 2 ** 29, `${peakBytes} bytes`);
    const size = slow ? 4 : 5;
    assert.deepEqual(await count(graph, { size }), { [size]: String(choose(100, size) << BigInt(size)) });
  });

  it('does not start when cancelled already', async () => {
    const cancel = new CancelFlag();
    cancel.cancel();
    await assert.rejects(sandbox.run(sandbox.addGraph(completeGraph(9)), 'cliques', {}, { cancel }), {
      code: 'cancelled',
    });
  });

  describeReferenceGraphs(
    () => sandbox,
    async (graph, expected) => {
      const largest = expected.clique_number;
      const counts = await count(graph, largest ? {} : { maxSize: 7 });
      assert.equal(Object.keys(counts).length, (largest ?? 7) - 2);
      for (const [size, value] of Object.entries(expected.cliques))
        assert.equal(counts[size], value, `size ${size}`);
      for (const size of [3, 4, 5])
        assert.deepEqual(await count(graph, { size }), { [size]: expected.cliques[size] });
    },
    slow,
  );
});
