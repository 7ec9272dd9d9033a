// A graph is ranked alike wherever that is done. Each edge's triangles show the whole numbering, since they come
// back in the order of the ranked rows.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { afterAll, beforeAll, it } from 'vitest';
import { withScope } from '../../electron/common/backend/scope.ts';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { openBackend } from '../../electron/engine/devices/backends.ts';
import { withHost } from '../../electron/engine/devices/native/host.ts';
import { MappedArray } from '../../electron/engine/devices/native/mapped-array.ts';
import { simpleGraph } from '../../electron/engine/devices/native/pair-list.ts';
import { range } from '../support/references/counting.ts';
import { describeMining } from '../support/mining-backends.ts';
import { Sandbox } from '../support/sandbox.ts';
import { runWith } from '../support/scale-cases.ts';
import { seeded } from '../support/seeded.ts';

const onProgress = () => {};

/** Has self-loops, repeats in both directions, lone vertices and, the more skewed it is, hubs. */
function randomRows({ vertices, count, skew, seed }) {
  const random = seeded(seed);
  const end = () => (Math.floor(vertices * random() ** skew) * 7919) % vertices;
  return { vertices, pairs: range(count).map(() => [end(), end()]) };
}

function fieldsOf({ vertices, pairs }) {
  const column = (side) =>
    MappedArray.from(
      'int32',
      Int32Array.from(pairs, (pair) => pair[side]),
    );
  return { vertices, from: column(0), to: column(1), onProgress };
}

function neighboursOf({ vertices, pairs }) {
  const neighbours = range(vertices).map(() => new Set());
  for (const [a, b] of pairs.filter(([from, to]) => from !== to)) {
    neighbours[a].add(b);
    neighbours[b].add(a);
  }
  return neighbours;
}

function expectedOf(rows) {
  const neighbours = neighboursOf(rows);
  const byRank = (a, b) => neighbours[a].size - neighbours[b].size || a - b;
  const order = range(rows.vertices).sort(byRank);
  const shared = (a, b) => [...neighbours[a]].filter((other) => neighbours[b].has(other)).length;
  return {
    degrees: order.map((v) => neighbours[v].size).filter(Boolean),
    triangles: order.flatMap((v) => [...neighbours[v]].sort(byRank).map((other) => shared(v, other))),
  };
}

function simpleOf({ vertices, from, to }) {
  return withHost(undefined, (host) => simpleGraph(host, { rows: vertices, columns: vertices, from, to }))
    .adjacency;
}

/** With `everySum`, it reads all four schedules. */
function contentsOf(backend, graph, everySum) {
  return withScope(backend, async (scope) => {
    const triangles = scope.own(await backend.allocate('uint32', scope.own(graph).entries));
    const task = { graph, triangles, onProgress };
    await backend.countTriangles({ graph, perEntry: triangles, onProgress });
    return {
      degrees: graph.degrees.flatMap(({ degree, vertices }) => Array(vertices).fill(degree)),
      triangles: [...(await backend.read(triangles))],
      ...(everySum && {
        cliques: await backend.tallyCliques({ graph, least: 3, most: 4, onProgress }),
        cycles: await backend.sumCycles({ ...task, fiveCycles: true }),
        pairs: await backend.sumPairs({ ...task, adjacentOnly: false }),
      }),
    };
  });
}

describeMining('ranking a dataset’s rows', (name, { slow }) => {
  let backend;
  beforeAll(async () => void ({ backend } = await openBackend({ backend: name })));
  afterAll(() => backend.close());

  const forRandomRows = (check) => {
    const sizes = fc.record({
      vertices: fc.integer({ min: 1, max: slow ? 100 : 3000 }),
      count: fc.integer({ min: 0, max: slow ? 500 : 6000 }),
      skew: fc.constantFrom(1, 2, 5),
      seed: fc.nat(),
    });
    return fc.assert(fc.asyncProperty(sizes.map(randomRows), check), { seed: 17, numRuns: slow ? 6 : 60 });
  };

  it('makes the simple graph, and numbers it by degree and then by code', () =>
    forRandomRows(async (rows) => {
      const graph = simpleOf(fieldsOf(rows));
      const sorted = neighboursOf(rows).flatMap((row) => [...row].sort((a, b) => a - b));
      assert.deepEqual([...graph.indices.read()], sorted);
      assert.deepEqual(await contentsOf(backend, await backend.rankGraph({ graph })), expectedOf(rows));
    }));

  if (name === 'cpu') {
    it('leaves the rows to the host', async () =>
      assert.equal(await backend.scale.rankEdges(fieldsOf({ vertices: 2, pairs: [[0, 1]] })), undefined));
  }
  if (name !== 'cuda') return;

  it('ranks the rows on the device as the host does', () =>
    forRandomRows(async (rows) => {
      const fields = fieldsOf(rows);
      assert.deepEqual(
        await contentsOf(backend, await backend.scale.rankEdges(fields), true),
        await contentsOf(backend, await backend.rankGraph({ graph: simpleOf(fields) }), true),
      );
    }));

  it('ranks graphs with no edge or one', async () => {
    for (const rows of [
      { vertices: 0, pairs: [] },
      { vertices: 3, pairs: [] },
      { vertices: 3, pairs: [[2, 2]] },
      { vertices: 2, pairs: [[1, 0]] },
    ])
      assert.deepEqual(
        await contentsOf(backend, await backend.scale.rankEdges(fieldsOf(rows))),
        expectedOf(rows),
      );
  });

  it('refuses unknown ids and uneven columns, stops on a cancel, and keeps nothing', async () => {
    const before = (await backend.memoryUse()).bytes;
    const rank = (pairs, more) => backend.scale.rankEdges({ ...fieldsOf({ vertices: 3, pairs }), ...more });
    for (const pair of [
      [0, 3],
      [-1, 0],
      [3, 3],
    ])
      await assert.rejects(rank([[0, 1], pair]), /does not list/);
    await assert.rejects(rank([[0, 1]], { to: MappedArray.allocate('int32', 2) }), { code: 'input' });
    const cancel = new CancelFlag();
    backend.watch(cancel);
    await assert.rejects(rank([[0, 1]], { onProgress: () => cancel.cancel() }), { code: 'cancelled' });
    backend.watch(undefined);
    assert.equal((await backend.memoryUse()).bytes, before);
  });

  it('holds what was estimated, and leaves the rows to the host when that would not fit', async () => {
    const sandbox = new Sandbox({ backend: name });
    try {
      for (const workload of ['rmat-16', 'uniform-16']) {
        const dataset = sandbox.addWorkload(workload);
        const runs = [];
        // The first leaves just enough room.
        for (const memoryLimit of [41e6, 39e6])
          runs.push(await runWith(sandbox, { memoryLimit }, dataset, 'cliques', { size: 3 }));
        assert.deepEqual(runs[0].result, runs[1].result);
        assert.ok(runs[0].backend.peakBytes[0] > 1.3 * runs[1].backend.peakBytes[0]);
        for (const { estimate, peakBytes } of runs.map((run) => run.backend)) {
          const share = peakBytes[0] / estimate.wholeBytes;
          assert.ok(share > 0.75 && share <= 1, `${workload} took ${share} of its estimate`);
        }
      }
    } finally {
      sandbox.close();
    }
  });
});
