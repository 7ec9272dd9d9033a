import assert from 'node:assert/strict';
import { afterAll, beforeAll, it } from 'vitest';
import { withScope } from '../../electron/common/backend/scope.ts';
import { uploadChunk } from '../../electron/common/backend/upload-chunk.ts';
import { openBackend } from '../../electron/engine/devices/backends.ts';
import { openCpu } from '../../electron/engine/devices/native/native-backend.ts';
import { describeOnBackends } from '../support/backends.ts';
import { readNumbers, sampled, unevenness, uploadLists } from '../support/sampling.ts';
import { seeded } from '../support/seeded.ts';

const upTo = (count) => Array.from({ length: count }, (_, at) => at);

function randomLists(random, nodes, typeCount) {
  const below = (limit) => Math.floor(random() * limit);
  return upTo(nodes).map(() => upTo(below([1, 4, 40][below(3)])).map(() => [below(typeCount), below(nodes)]));
}

function entriesOf({ offsets, types }, node, type) {
  const list = upTo(offsets[node + 1] - offsets[node]).map((at) => offsets[node] + at);
  return list.filter((entry) => types[entry] === type);
}

/** Everything that a sample must satisfy, whichever edges it drew. */
function checkSample(graph, { seeds, fanOuts, replace, leaveOut = [], rowPerType }, blocks) {
  const { typeCount } = graph.device;
  assert.equal(blocks.length, fanOuts.length);
  blocks.forEach((block, hop) => {
    const targets = hop === 0 ? seeds : blocks[hop - 1].nodes;
    const of = (array) => block.entries.map((entry) => array[entry]);
    assert.equal(block.targets, targets.length);
    assert.equal(block.rows.length, targets.length * (rowPerType ? typeCount : 1));
    assert.deepEqual(block.nodes, [...new Set([...targets, ...of(graph.indices)])]);
    assert.equal(block.columns, block.nodes.length);
    assert.deepEqual(
      block.indices.map((column) => block.nodes[column]),
      of(graph.indices),
    );
    assert.deepEqual([block.types, block.values], [of(graph.types), of(graph.values)]);
    targets.forEach((node, at) => {
      for (const type of upTo(typeCount)) {
        const drawn = rowPerType
          ? block.rows[at * typeCount + type]
          : block.rows[at].filter((entry) => graph.types[entry] === type);
        const allowed = entriesOf(graph, node, type).filter((entry) => !leaveOut.includes(entry));
        const fanOut = fanOuts[hop][type] ?? fanOuts[hop];
        if (fanOut < 0 || allowed.length <= (replace ? 0 : fanOut)) {
          assert.deepEqual(drawn, allowed);
          continue;
        }
        assert.equal(drawn.length, fanOut);
        assert.ok(drawn.every((entry) => allowed.includes(entry)));
        if (!replace) assert.equal(new Set(drawn).size, fanOut);
      }
    });
  });
}

describeOnBackends('sampling', (name) => {
  let backend;
  beforeAll(async () => {
    backend = (await openBackend({ backend: name })).backend;
  });
  afterAll(() => backend.close());

  /** Every test must also give back the memory that it took. */
  const test = (title, body) =>
    it(title, async () => {
      const before = (await backend.memoryUse()).bytes;
      await withScope(backend, (scope) =>
        body({
          scope,
          graphOf: (lists, typeCount) => uploadLists(backend, scope, lists, typeCount),
          ints: async (values) => scope.own(await uploadChunk(backend, 'int32', Int32Array.from(values))),
          longs: async (values) =>
            scope.own(await uploadChunk(backend, 'int64', BigInt64Array.from(values, BigInt))),
        }),
      );
      assert.equal((await backend.memoryUse()).bytes, before);
    });

  test('slices lists, whole and by type, for given nodes or all', async ({ graphOf, ints, longs }) => {
    const graph = await graphOf(randomLists(seeded(1), 300, 5), 5);
    const { offsets, types } = graph;
    for (const given of [undefined, [], [7, 299, 0, 7]]) {
      const rows = given ?? upTo(300);
      const slice = async (operation, count) => {
        const [starts, lengths] = [await longs(upTo(count)), await ints(upTo(count))];
        await backend[operation]({ ...graph.device, nodes: given && (await ints(given)), starts, lengths });
        return [await readNumbers(backend, starts), await readNumbers(backend, lengths)];
      };
      assert.deepEqual(await slice('slice', rows.length), [
        rows.map((row) => offsets[row]),
        rows.map((row) => offsets[row + 1] - offsets[row]),
      ]);
      const each = (find) => rows.flatMap((row) => upTo(5).map((type) => find(row, type)));
      const lower = (row, type) => types.slice(offsets[row], offsets[row + 1]).filter((t) => t < type).length;
      assert.deepEqual(await slice('sliceByType', rows.length * 5), [
        each((row, type) => offsets[row] + lower(row, type)),
        each((row, type) => entriesOf(graph, row, type).length),
      ]);
    }
  });

  test('draws what was asked from random graphs, as the CPU does', async ({ graphOf }) => {
    const cpu = openCpu({ threads: 3 });
    for (const trial of upTo(24)) {
      const random = seeded(trial + 100);
      const below = (limit) => Math.floor(random() * limit);
      const [nodes, typeCount] = [1 + below(80), 1 + (trial % 3) * 2];
      const lists = randomLists(random, nodes, typeCount);
      const graph = await graphOf(lists, typeCount);
      const request = {
        seeds: [...new Set(upTo(1 + below(9)).map(() => below(nodes)))],
        fanOuts: [upTo(typeCount).map(() => below(7) - 1), 1 + below(3), -1].slice(0, 1 + below(3)),
        replace: trial % 2 === 1,
        rowPerType: trial % 4 > 1,
        leaveOut: upTo(trial % 5 ? graph.types.length >> 1 : 0).map(() => below(graph.types.length)),
        seed: below(2 ** 32),
      };
      const blocks = await sampled(backend, { ...graph.device, ...request });
      checkSample(graph, request, blocks);
      await withScope(cpu, async (scope) => {
        const twin = await uploadLists(cpu, scope, lists, typeCount);
        assert.deepEqual(blocks, await sampled(cpu, { ...twin.device, ...request }));
      });
    }
    cpu.close();
  });

  test('takes no seeds, no edges, no types, and a list that is all left out', async ({ graphOf }) => {
    const bare = await graphOf([[], []], 2);
    const pair = await graphOf([[[0, 1]], [[0, 0]]]);
    for (const replace of [false, true]) {
      for (const [graph, request] of [
        [await graphOf([]), { seeds: [] }],
        [bare, { seeds: [] }],
        [bare, { seeds: [1, 0] }],
        [pair, { seeds: [0, 1], leaveOut: [0] }],
        [pair, { seeds: [1], types: undefined, typeCount: undefined }],
      ]) {
        const fields = { ...request, replace, fanOuts: [2, -1] };
        checkSample(graph, fields, await sampled(backend, { ...graph.device, ...fields }));
      }
    }
  });

  test('draws from a huge hub in the memory of its fan-out', async ({ graphOf }) => {
    const size = 200_000;
    const graph = await graphOf(upTo(size).map((node) => (node ? [] : upTo(size).map((at) => [0, at]))));
    const from = async (fields) => (await sampled(backend, { ...graph.device, seeds: [0], ...fields }))[0];
    await backend.memoryUse();
    const few = await from({ fanOuts: [10] });
    const { bytes, peakBytes } = await backend.memoryUse();
    assert.ok(peakBytes - bytes < size / 2, `${peakBytes - bytes} bytes`);

    const most = await from({ fanOuts: [size - 1] });
    assert.equal(new Set(most.entries).size, size - 1);
    assert.deepEqual(most.entries.slice(0, 10), few.entries);
    assert.deepEqual(most.nodes, [...new Set([0, ...most.entries])]);

    const spared = [0, 77_777, size - 1];
    const leaveOut = upTo(size).filter((entry) => !spared.includes(entry));
    assert.deepEqual((await from({ fanOuts: [10], leaveOut })).entries, spared);
  });

  test('gives a node the same edges in any batch, and others for another seed or hop', async ({
    graphOf,
  }) => {
    const { device } = await graphOf(upTo(50).map(() => upTo(50).map((at) => [0, at])));
    const [first, second] = await sampled(backend, { ...device, seeds: [3, 9], fanOuts: [5, 5] });
    const alone = async (seed) => (await sampled(backend, { ...device, seeds: [9], fanOuts: [5], seed }))[0];
    assert.deepEqual((await alone(1)).rows[0], first.rows[1]);
    assert.notDeepEqual((await alone(2)).rows[0], first.rows[1]);
    assert.notDeepEqual(second.rows[1], first.rows[1]);
  });

  test('is uniform over whole draws, with and without replacement', async ({ graphOf }) => {
    assert.ok(
      unevenness(
        upTo(6000).map((at) => (at % 7) % 6),
        6,
      ) > 4,
      'the test can tell a bias',
    );
    const nodes = 6000;
    for (const [size, fanOut, replace, gaps, outcomes] of [
      [2, 1, false, [], 2],
      [3, 2, false, [], 6],
      [5, 4, false, [], 120],
      [9, 3, false, [0, 4], 210],
      [20, 2, false, [], 380],
      [3, 4, true, [], 81],
      [9, 2, true, [3, 8], 49],
    ]) {
      const { device } = await graphOf(upTo(nodes).map(() => upTo(size).map((at) => [0, at])));
      const leaveOut = upTo(nodes).flatMap((node) => gaps.map((gap) => node * size + gap));
      const fields = { ...device, seeds: upTo(nodes), fanOuts: [fanOut], replace, leaveOut, seed: size };
      const [{ rows }] = await sampled(backend, fields);
      const draws = rows.map((row) => row.map((entry) => entry % size).join());
      const score = unevenness(draws, outcomes);
      assert.ok(Math.abs(score) < 4, `${fanOut} of ${size}: ${score} standard deviations`);
    }
  });

  test('is uniform over a long list, from one seed to the next', async ({ graphOf }) => {
    const size = 30_011;
    const { device } = await graphOf([upTo(size).map(() => [0, 0])]);
    for (const replace of [false, true]) {
      const draws = [];
      for (const seed of upTo(40))
        draws.push(
          (await sampled(backend, { ...device, seeds: [0], fanOuts: [500], replace, seed }))[0].entries,
        );
      const tenth = (entry) => Math.floor((10 * entry) / size);
      const pairs = (list) => upTo(250).map((at) => 10 * tenth(list[2 * at]) + tenth(list[2 * at + 1]));
      const across = upTo(20).flatMap((at) =>
        draws[2 * at].map((entry, place) => 10 * tenth(entry) + tenth(draws[2 * at + 1][place])),
      );
      for (const observed of [draws.flatMap(pairs), across, draws.flat().map((entry) => entry % 100)])
        assert.ok(Math.abs(unevenness(observed, 100)) < 4);
    }
  });

  test('numbers nodes as they first appear', async ({ scope, ints }) => {
    const random = seeded(5);
    for (const spread of [1, 3000, 2 ** 31]) {
      const [known, neighbours] = [
        [2 ** 31 - 1, 5, 0],
        upTo(20_000).map(() => Math.floor(random() * spread)),
      ];
      const result = await ints(neighbours);
      const fields = { known: await ints(known), neighbours: await ints(neighbours), result };
      const nodes = await readNumbers(backend, scope.own(await backend.relabel(fields)));
      assert.deepEqual(nodes, [...new Set([...known, ...neighbours])]);
      assert.deepEqual(
        (await readNumbers(backend, result)).map((number) => nodes[number]),
        neighbours,
      );
    }
  });

  test('refuses what is out of range or out of order, and goes on working', async ({
    graphOf,
    ints,
    longs,
  }) => {
    const graph = await graphOf([upTo(4).map((at) => [at >> 1, at % 2]), [[1, 0]]], 2);
    const request = { ...graph.device, seeds: [0], fanOuts: [-1] };
    for (const [change, message] of [
      [{ seeds: [2] }, /out of range/],
      [{ seeds: [-1] }, /out of range/],
      [{ seeds: [1, 1] }, /twice/],
      [{ typeCount: 1 }, /`types`/],
      [{ types: await ints([-1, 0, 1, 1, 1]) }, /`types`/],
      [{ types: await ints([1, 0, 0, 1, 1]) }, /`types`/],
      [{ types: await ints([0]) }, /`types`/],
      [{ fanOuts: [] }, /hop/],
      [{ fanOuts: [[1]] }, /each of the 2 types/],
      [{ fanOuts: [-2] }, /fan-out/],
      [{ fanOuts: [1.5] }, /fan-out/],
      [{ fanOuts: [2 ** 31 - 1], replace: true }, /2\^31/],
      [{ leaveOut: [5] }, /no entry/],
      [{ seed: -1 }, /`seed`/],
    ])
      await assert.rejects(sampled(backend, { ...request, ...change }), { code: 'input', message });

    const ranges = { nodes: await ints([0]), starts: await longs([0, 2]), lengths: await ints([2, 2]) };
    const draw = { ...graph.device, ...ranges, fanOuts: Int32Array.of(1, 1), seed: 0 };
    for (const [change, message] of [
      [{ nodes: await ints([2]) }, /out of range/],
      [{ starts: await longs([-1, 2]) }, /within/],
      [{ starts: await longs([0, 2 ** 32 + 2]) }, /within/],
      [{ lengths: await ints([2, 3]) }, /within/],
      [{ lengths: await ints([-1, 2]) }, /within/],
      [{ leaveOut: await longs([1, 1]) }, /ascending/],
      [{ leaveOut: await longs([2, 1]) }, /ascending/],
      [{ leaveOut: await longs([5]) }, /entries of the matrix/],
    ])
      await assert.rejects(backend.drawEdges({ ...draw, ...change }), { code: 'input', message });
    checkSample(graph, request, await sampled(backend, request));
  });
});
