import assert from 'node:assert/strict';
import fc from 'fast-check';
import { afterEach, beforeEach, it } from 'vitest';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { randomWord } from '../../electron/common/random-word.ts';
import { describeOnBackends } from '../support/backends.ts';
import { layoutQuality, neighbourSets, placesOf } from '../support/layout-quality.ts';
import { describeWithData, readGraph } from '../support/real-data.ts';
import { Sandbox } from '../support/sandbox.ts';

const upTo = (count) => Array.from({ length: count }, (_, at) => at);

function assertBelow(less, more) {
  assert.ok(less < more, `${less} is not below ${more}`);
}

function grid(side, first = 0) {
  return upTo(side * side).flatMap((at) =>
    [at % side < side - 1 && 1, at < side * (side - 1) && side]
      .filter(Boolean)
      .map((step) => [first + at, first + at + step]),
  );
}

function boxOf([xs, ys], members) {
  const range = (values) => [Math.min, Math.max].map((pick) => pick(...members.map((at) => values[at])));
  return [range(xs), range(ys)];
}

describeOnBackends('layout', (backend) => {
  let sandbox;
  beforeEach(() => void (sandbox = new Sandbox({ backend })));
  afterEach(() => sandbox.close());
  const layOut = async (edges, count, parameters, observer) =>
    placesOf(
      sandbox,
      await sandbox.run(sandbox.addGraph(edges, { vertices: upTo(count) }), 'layout', parameters, observer),
    );

  it('unfolds a grid, which forces on one level leave twisted', async () => {
    const side = 50;
    const [xs, ys] = await layOut(grid(side), side * side);
    const turns = upTo(side * (side - 1))
      .filter((at) => at % side < side - 1)
      .map((at) =>
        Math.sign(
          (xs[at + 1] - xs[at]) * (ys[at + side] - ys[at]) - (ys[at + 1] - ys[at]) * (xs[at + side] - xs[at]),
        ),
      );
    assertBelow(0.99, Math.abs(turns.reduce((sum, turn) => sum + turn)) / turns.length);
  });

  it('parts planted groups, with a hub that is tied to all of them', async () => {
    const [groups, size] = [8, 400];
    const hub = groups * size;
    const edges = upTo(hub).flatMap((vertex) => [
      [vertex, hub],
      ...upTo(8).map((draw) => {
        const word = randomWord(draw, vertex);
        return [vertex, draw === 0 ? word % hub : vertex - (vertex % size) + (word % size)];
      }),
    ]);
    const [xs, ys] = await layOut(edges, hub + 1);
    const centres = upTo(groups).map((group) =>
      [xs, ys].map(
        (values) => values.subarray(group * size, (group + 1) * size).reduce((a, b) => a + b) / size,
      ),
    );
    const atHome = upTo(hub).filter((vertex) => {
      const gaps = centres.map(([x, y]) => Math.hypot(x - xs[vertex], y - ys[vertex]));
      return gaps.indexOf(Math.min(...gaps)) === Math.floor(vertex / size);
    });
    assertBelow(0.97, atHome.length / hub);
  });

  it('gives the same places for a seed on any number of threads, and others for another seed', async () => {
    const places = [];
    for (const [threads, seed] of [
      [1, 3],
      [4, 3],
      [4, 4],
    ]) {
      sandbox.choice = { backend, threads };
      places.push(await layOut([...grid(45), ...grid(5, 2025), ...grid(4, 2050)], 2070, { seed, steps: 10 }));
    }
    assert.deepEqual(places[1], places[0]);
    assert.notDeepEqual(places[2], places[0]);
  });

  it('keeps components and lone vertices clear of each other, in a wide whole', async () => {
    const sides = [12, 12, 6, ...Array(20).fill(2), ...Array(60).fill(1)];
    let count = 0;
    const parts = sides.map((side) => upTo(side * side).map(() => count++));
    const places = await layOut(
      parts.flatMap((members, at) => grid(sides[at], members[0])),
      count,
    );
    const boxes = parts.map((members) => boxOf(places, members));
    const gap = (a, b) =>
      Math.max(...[0, 1].flatMap((axis) => [a[axis][0] - b[axis][1], b[axis][0] - a[axis][1]]));
    assertBelow(0.8, Math.min(...boxes.flatMap((a, at) => boxes.slice(0, at).map((b) => gap(a, b)))));
    const [width, height] = boxOf(places, upTo(count)).map(([least, most]) => most - least);
    assertBelow(1, width / height);
    assertBelow(width * height, 6 * count);
  });

  it('puts no two vertices of any small graph in one place', async () => {
    const vertex = fc.nat(19);
    const weight = fc.constantFrom(0, 1e-20, 1, 7, 1e30);
    const graphs = fc.array(fc.tuple(vertex, vertex, weight), { minLength: 1, maxLength: 60 });
    await fc.assert(
      fc.asyncProperty(graphs, fc.boolean(), async (edges, weighted) => {
        const [xs, ys] = await layOut(edges, 20, { weighted });
        const gaps = upTo(20).flatMap((a) => upTo(a).map((b) => Math.hypot(xs[a] - xs[b], ys[a] - ys[b])));
        assertBelow(0.02, Math.min(...gaps));
        assertBelow(Math.max(...gaps), 40);
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  it('draws heavy edges shorter, and refuses a negative weight', async () => {
    const ring = upTo(40).map((at) => [at, (at + 1) % 40, at % 2 ? 100 : 1]);
    const [xs, ys] = await layOut(ring, 40, { weighted: true });
    const lengths = (weight) =>
      ring.filter((edge) => edge[2] === weight).map(([a, b]) => Math.hypot(xs[a] - xs[b], ys[a] - ys[b]));
    assertBelow(Math.max(...lengths(100)), Math.min(...lengths(1)));
    await assert.rejects(
      layOut([[0, 1, -2]], 2, { weighted: true }),
      /"0" to "1" weighs -2.*Run without weights/,
    );
  });

  it('shows the picture so far, and stops when it is cancelled', async () => {
    const cancel = new CancelFlag();
    const sketches = [];
    const report = ({ sketch }) => sketch && sketches.push(sketch) && cancel.cancel();
    await assert.rejects(layOut(grid(60), 3600, { steps: 100_000 }, { cancel, report }), {
      code: 'cancelled',
    });
    assert.equal(sketches.length, 1);
    assert.equal(sketches[0].positions.length, 7200);
    assert.equal(sketches[0].positions.every(Number.isFinite), true);
  });

  describeWithData('on real data', () => {
    it('keeps facebook’s neighbours as close as ForceAtlas2 does', async () => {
      const edges = readGraph('graphs/facebook/facebook_combined.txt')[0].map((edge) => edge.map(Number));
      const { kept, nearer } = layoutQuality(neighbourSets(4039, edges), ...(await layOut(edges, 4039)));
      // test/bench/layout.ts gives the peer's figures.
      assertBelow(0.455, kept);
      assertBelow(nearer, 0.023);
    });
  });
});
