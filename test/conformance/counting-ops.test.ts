import assert from 'node:assert/strict';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { countCliques } from '../../electron/analyses/mining/counting/count-cliques.ts';
import { countInduced, countSubgraphs } from '../../electron/analyses/mining/counting/count-motifs.ts';
import { motifShaped, motifsOfSize } from '../../electron/analyses/mining/counting/motif-catalogue.ts';
import { withScope } from '../../electron/common/backend/scope.ts';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { openBackend } from '../../electron/engine/devices/backends.ts';
import { MappedArray } from '../../electron/engine/devices/native/mapped-array.ts';
import { instructionSets, openCpu } from '../../electron/engine/devices/native/native-backend.ts';
import { describeMining } from '../support/mining-backends.ts';
import {
  choose,
  edgeText,
  listMotifs,
  multipartiteCliques,
  multipartiteGraph,
  range,
  seededGraph,
  shapes,
} from '../support/references/counting.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';

function hostGraph(offsets, indices) {
  return {
    columns: offsets.length - 1,
    offsets: MappedArray.from('int64', offsets),
    indices: MappedArray.from('int32', indices),
  };
}

function fromRows(rows) {
  let end = 0n;
  return hostGraph(
    BigInt64Array.from([[], ...rows], (row) => (end += BigInt(row.length))),
    Int32Array.from(rows.flat()),
  );
}

function fromEdges(edges) {
  const rows = range(edges.flat().reduce((a, b) => Math.max(a, b)) + 1).map(() => []);
  for (const [a, b] of edges) {
    rows[a].push(b);
    rows[b].push(a);
  }
  return fromRows(rows.map((row) => row.sort((a, b) => a - b)));
}

/** Two adjacent hubs, and pages that are adjacent to just those. */
function bookGraph(pages) {
  const offsets = new BigInt64Array(pages + 3).map((_, v) =>
    BigInt(v <= pages ? 2 * v : 2 * pages + (v - pages) * (pages + 1)),
  );
  const indices = new Int32Array(4 * pages + 2).map((_, at) => {
    if (at < 2 * pages) return pages + (at % 2);
    return at === 3 * pages ? pages + 1 : (at - 2 * pages) % (pages + 1);
  });
  return hostGraph(offsets, indices);
}

/** The 2-by-3 bicliques, those with a chord, and the wheels, from the common neighbours of every pair. */
function countOverPairs(edges) {
  const rows = range(Math.max(...edges.flat()) + 1).map(() => new Set());
  for (const [a, b] of edges) {
    rows[a].add(b);
    rows[b].add(a);
  }
  let [bicliques, chords, paths] = [0n, 0n, 0n];
  for (const [a, row] of rows.entries()) {
    for (const other of rows.slice(0, a)) {
      const common = [...row].filter((v) => other.has(v));
      if (common.length < 3) continue;
      bicliques += choose(common.length, 3);
      for (const v of common) {
        const inside = common.filter((w) => rows[v].has(w)).length;
        chords += BigInt(inside * (common.length - 2));
        paths += BigInt((inside * (inside - 1)) / 2);
      }
    }
  }
  return [bicliques, chords / 2n, paths / 2n];
}

function withJob(backend, host, body) {
  return withScope(backend, async (scope) => {
    const graph = scope.own(await backend.rankGraph({ graph: host }));
    return body({ backend, graph, cancel: new CancelFlag(), report() {} });
  });
}

async function occurringMotifs(job, size) {
  const motifs = motifsOfSize(size);
  const counts = await countInduced(job, motifs);
  return Object.fromEntries(
    motifs.flatMap(({ edges }, at) => (counts[at] === 0n ? [] : [[edgeText(edges), String(counts[at])]])),
  );
}

describeMining('counting operations', (name, { slow, split }) => {
  let backend;
  beforeAll(async () => {
    backend = (await openBackend({ backend: name })).backend;
  });
  afterAll(() => backend.close());

  it('keeps sums exact past 2^64, at hubs of millions', async () => {
    const pages = !slow ? 3_500_000 : split ? 20_000 : 140_000;
    assert.deepEqual(await withJob(backend, bookGraph(pages), (job) => occurringMotifs(job, 5)), {
      '0-1 0-2 0-3 0-4': String(2n * choose(pages, 4)),
      '0-1 0-2 0-3 0-4 1-2 1-3 1-4': String(choose(pages, 3)),
    });
  });

  it('counts around hubs, whose rows it only searches', async () => {
    const [size, copies] = [7, slow ? 40 : 80];
    const wanted = ['biclique', 'bicliqueWithEdge', 'wheel'].map((key) =>
      motifsOfSize(5).find((motif) => motif.key === key),
    );
    for (const hubEdges of [[], [[0, 1]], seededGraph(7, 1, () => 0.6)]) {
      for (const shares of [[0.9], [0.9, 0.8], [1, 1, 0.1], [0.9, 0.9, 0.8, 0.8, 0.7, 0.3, 0.03]]) {
        const random = seeded(shares.length);
        const edges = range(copies).flatMap((copy) => {
          const first = 7 + copy * size;
          const spokes = range(size, first).flatMap((v) =>
            shares.flatMap((share, hub) => (random() < share ? [[hub, v]] : [])),
          );
          const part = seededGraph(size, copy + 1, () => 0.2 + 0.15 * (copy % 3));
          return [...spokes, ...part.map((edge) => edge.map((v) => first + v))];
        });
        edges.push(...hubEdges);
        const counts = await withJob(backend, fromEdges(edges), (job) => countSubgraphs(job, wanted));
        assert.deepEqual(counts, countOverPairs(edges));
      }
    }
  });

  // WebGPU reads every wedge.
  if (name !== 'webgpu') {
    it('takes a census between two hubs in linear time', async () => {
      const rim = 200_000;
      const edges = range(rim).flatMap((v) => [(v + 1) % rim, rim, rim + 1].map((other) => [v, other]));
      const census = await withJob(backend, fromEdges(edges), (job) => occurringMotifs(job, 5));
      assert.equal(census[edgeText(motifShaped(shapes.wheel).edges)], String(rim));
      // Both hubs, and three vertices of the rim of which no two are adjacent.
      assert.equal(census['0-1 0-2 0-3 1-4 2-4 3-4'], String((rim * (rim - 4) * (rim - 5)) / 6));
    });

    it('takes a census in linear time where many hubs share their neighbours', async () => {
      for (const hubs of [3, 8]) {
        const seconds = [];
        for (const leaves of [8000, 80_000]) {
          const graph = fromEdges(range(leaves, hubs).flatMap((v) => range(hubs).map((hub) => [hub, v])));
          const before = process.cpuUsage();
          const census = await withJob(backend, graph, (job) => occurringMotifs(job, 5));
          const { user, system } = process.cpuUsage(before);
          seconds.push((user + system) / 1e6);
          assert.equal(
            census['0-1 0-2 0-3 1-4 2-4 3-4'],
            String(choose(hubs, 2) * choose(leaves, 3) + choose(hubs, 3) * choose(leaves, 2)),
          );
        }
        // Reading every wedge would take a hundred times as long, and over a minute.
        assert.ok(seconds[1] < 30 * seconds[0] + 0.5, `${seconds} s`);
      }
    });
  }

  it('refuses a small graph that is not simple and undirected', async () => {
    for (const rows of [
      [[1], []],
      [[1], [2], [0]],
      [[1], [2], []],
      [[0, 1], [0], []],
      [[1, 1], [0, 0], []],
    ])
      await assert.rejects(
        backend.rankGraph({ graph: fromRows(rows) }),
        /undirected graph without self-loops/,
      );
    await assert.rejects(backend.rankGraph({ graph: fromRows([[2], [0]]) }), /out of range/);
  });

  // Graphs this large reach the paths that depend on the size of a card's memories.
  if (name !== 'cpu') {
    it('agrees with the CPU on large graphs, skewed and uniform', async () => {
      const some = [shapes.diamond, shapes.house, shapes.cycle5, shapes.clique4].map(motifShaped);
      const questions = {
        [slow ? 'rmat-10' : 'rmat-18']: (job) => countSubgraphs(job, some),
        [slow ? 'rmat-9' : 'rmat-15']: async (job) => [
          await countCliques(job, 3, 6),
          await occurringMotifs(job, 5),
        ],
        [slow ? 'uniform-7' : 'uniform-13']: async (job) => [
          await countCliques(job, 3, 5),
          await countSubgraphs(job, some),
        ],
      };
      const sandbox = new Sandbox();
      try {
        for (const [workload, ask] of Object.entries(questions)) {
          await sandbox.withSession(sandbox.addWorkload(workload), async (session) => {
            const graph = session.views.simpleGraph(session.dataset);
            assert.deepEqual(await withJob(backend, graph, ask), await withJob(session.backend, graph, ask));
          });
        }
      } finally {
        sandbox.close();
      }
    });

    /** Gives `ask` this backend and then the CPU, each with its own copy of the graph. */
    async function assertLikeCpu(edges, ask) {
      const cpu = openCpu();
      try {
        assert.deepEqual(
          await withJob(backend, fromEdges(edges), ask),
          await withJob(cpu, fromEdges(edges), ask),
        );
      } finally {
        cpu.close();
      }
    }

    it('agrees with the CPU on every sum, between hubs and a core', () => {
      const pages = range(700, 60).flatMap((page) => range(1 + (page % 4)).map((hub) => [hub, page]));
      const core = seededGraph(60, 11, (a) => (a < 4 ? 0.9 : 0.3));
      return assertLikeCpu([...core, ...pages], ({ backend: device, graph }) =>
        withScope(device, async (scope) => {
          const triangles = scope.own(await device.allocate('uint32', graph.entries));
          const task = { graph, triangles, onProgress() {} };
          return [
            graph.degrees,
            await device.countTriangles({ ...task, perEntry: triangles }),
            await device.countTriangles({ ...task, perEntry: triangles }),
            await device.read(triangles),
            await device.sumLocal(task),
            await device.sumCycles({ ...task, fiveCycles: true }),
            await device.sumPairs({ ...task, adjacentOnly: true }),
            await device.sumPairs({ ...task, adjacentOnly: false }),
          ];
        }),
      );
    });

    it('carries through every word of a sum', () =>
      // No graph of this size has so many triangles, but the sums do not depend on that.
      assertLikeCpu(multipartiteGraph([3, 3, 3, 3]), ({ backend: device, graph }) =>
        withScope(device, async (scope) => {
          const counts = Uint32Array.from(range(graph.entries), (at) => 2 ** 28 + 7919 * at);
          const triangles = scope.own(await device.upload(MappedArray.from('uint32', counts)));
          const sums = await device.sumLocal({ graph, triangles });
          assert.ok(sums.book > 2n ** 88n);
          return [sums, await device.sumCycles({ graph, triangles, fiveCycles: false, onProgress() {} })];
        }),
      ));

    it('counts on the edges of a core of thousands', async () => {
      const size = slow ? 150 : 2100;
      const core = fromRows(range(size).map((v) => range(size).filter((other) => other !== v)));
      const counts = await withJob(backend, core, (job) =>
        countSubgraphs(job, [motifShaped(shapes.diamond)]),
      );
      assert.deepEqual(counts, [6n * choose(size, 4)]);
    });
  }
});

describe('counting with each instruction set', () => {
  const edges = seededGraph(70, 8, (a, b) => (a < 2 ? 0.97 : b < 16 ? 0.7 : 0.03));
  const parts = [5, 4, 3, 2, ...Array(130).fill(1)];
  let motifs;

  for (const isa of Object.keys(instructionSets)) {
    it(`is right with at most ${isa}`, async () => {
      const backend = openCpu({ isa });
      try {
        motifs ??= listMotifs(edges, 5);
        assert.deepEqual(await withJob(backend, fromEdges(edges), (job) => occurringMotifs(job, 5)), motifs);
        for (const most of [4, 6, parts.length]) {
          const counts = await withJob(backend, fromEdges(multipartiteGraph(parts)), (job) =>
            countCliques(job, 3, most),
          );
          for (const size of range(most - 2, 3))
            assert.equal(counts.get(size), multipartiteCliques(parts)[size]);
        }
      } finally {
        backend.close();
      }
    });
  }
});
