import assert from 'node:assert/strict';
import { afterAll, describe, it } from 'vitest';
import { costOf } from '../../electron/analyses/mining/decomposition/homomorphisms.ts';
import { match } from '../../electron/analyses/mining/match/spec.ts';
import { countMatches, finishPlanning, planCount } from '../../electron/analyses/mining/matching/count.ts';
import { problemOf } from '../../electron/analyses/mining/matching/job.ts';
import { sumsOf } from '../../electron/analyses/mining/matching/prices.ts';
import { printPattern } from '../../electron/analyses/mining/pattern/print.ts';
import {
  addLabelledGraph,
  arbitraryPrices,
  dieOf,
  participationOf,
  plant,
  randomGraph,
  randomPattern,
  withJob,
} from '../support/pattern-cases.ts';
import { choose, range, seededGraph } from '../support/references/counting.ts';
import { embeddingsOf, symmetriesOf } from '../support/references/pattern.ts';
import { Sandbox } from '../support/sandbox.ts';

const PRISM = 'a-b-c-a, d-e-f-d, a-d, b-e, c-f';
const sandbox = new Sandbox({ backend: 'cpu', threads: 2 });
afterAll(() => sandbox.close());

const decomposed = (graph, query, body, prices) =>
  withJob(sandbox, graph, query, body, { tuning: { decompose: 'always', prices } });

/** Gives `body` the views, and what they take to run the pattern's first program. */
const withProgram = (graph, pattern, body) =>
  decomposed(graph, { pattern }, async (job) => {
    const problem = await problemOf(job);
    const [{ method, cost }] = finishPlanning(job, planCount(job, problem));
    return body(job.session.views, { ...sumsOf(job, problem, method.program), cost, milliseconds: 0 });
  });

describe('counts by decomposition', () => {
  const skewed = sandbox.addGraph(seededGraph(26, 4, (a) => (a < 4 ? 0.7 : 0.2)));

  it('agree with the search on symmetric patterns, whatever programs and orders are chosen', async () => {
    const patterns = [
      'cycle-6',
      PRISM,
      'a-d-b-e-c-f-a, a-e, b-f, c-d',
      'a-b-c-d-a, e-a-f, e-b-f, e-c-f, e-d-f',
      'a-b-c-d-e-a, a-f',
      'a-c-b, a-d-b, a-e-f-b',
      'a-b-c-a, a-d-b, b-e-c, c-f-a',
    ];
    const kinds = new Set();
    const note = ({ kind, parts = [] }) => [kinds.add(kind), parts.forEach(note)];
    for (const [at, pattern] of patterns.entries()) {
      const expected = await withJob(sandbox, skewed, { pattern }, countMatches);
      assert.ok(expected > 0n);
      for (const seed of range(3, 3 * at)) {
        const prices = () => arbitraryPrices(dieOf(seed));
        assert.equal(await decomposed(skewed, { pattern }, countMatches, prices()), expected, pattern);
        const plan = async (job) => finishPlanning(job, planCount(job, await problemOf(job)));
        for (const { method } of await decomposed(skewed, { pattern }, plan, prices()))
          method.program?.sums.forEach(note);
      }
    }
    assert.deepEqual([...kinds].sort(), [
      'above',
      'below',
      'common',
      'gather',
      'kept',
      'product',
      'row',
      'sum',
    ]);
  });

  it('agree with brute force on cycles with labels and arrows, split by their highest vertex', async () => {
    let ordered = 0;
    for (const seed of range(30 * Number(process.env.WEFT_TEST_EFFORT ?? 1))) {
      const die = dieOf(seed);
      const [graph, pattern] = [randomGraph(die, 9, 0.7), randomPattern(die, 4 + die.below(2))];
      plant(graph, pattern);
      // Any program with an order is said to be far quicker than any without.
      const cost = (program, most) => {
        const hasOrder = /above|below/.test(JSON.stringify(program));
        ordered += Number(hasOrder);
        return hasOrder ? (die.chance(0.8) ? 1 : Infinity) : most > 1e9 ? 1e9 : Infinity;
      };
      const query = { pattern: printPattern(pattern) };
      assert.equal(
        await decomposed(addLabelledGraph(sandbox, graph), query, countMatches, { cost, planning: 1e6 }),
        BigInt(embeddingsOf(graph, pattern, false).length / symmetriesOf(pattern, false).length),
        query.pattern,
      );
    }
    assert.ok(ordered > 100);
  });

  it('are exact past 64 bits, in all and at each vertex', async () => {
    // Two joined hubs, each with leaves of its own. The pattern is the same, with three leaves each.
    const leaves = 6000;
    const edges = [
      ['a', 'b'],
      ...range(leaves).flatMap((leaf) => ['a', 'b'].map((hub) => [hub, hub + leaf])),
    ];
    const all = choose(leaves, 3) ** 2n;
    assert.ok(all > 2n ** 64n);
    await decomposed(
      sandbox.addGraph(edges),
      { pattern: 'a-b, a-c, a-d, a-e, b-f, b-g, b-h' },
      async (job) => {
        assert.equal(await countMatches(job), all);
        const atLeaves = Array(2 * leaves).fill((all * 3n) / BigInt(leaves));
        assert.deepEqual(await participationOf(job, all), [all, all, ...atLeaves]);
      },
    );
  });

  it('are exact past 64 bits through triangles and orders', async () => {
    const pages = 9000;
    const book = sandbox.addGraph([
      ['a', 'b'],
      ...range(pages).flatMap((page) => ['a', 'b'].map((hub) => [hub, page])),
    ]);
    const pattern = `a-b, ${[...'cdefgh'].map((page) => `a-${page}-b`).join(', ')}`;
    assert.ok(choose(pages, 6) > 2n ** 64n);
    assert.equal(await decomposed(book, { pattern }, countMatches, { planning: 100 }), choose(pages, 6));
  });

  it('take linear work for a cycle with tails, where hubs share their neighbours', async () => {
    const costAt = (leaves) => {
      const edges = range(leaves, 3).flatMap((leaf) => range(3).map((hub) => [hub, leaf]));
      const ask = async (job) => {
        // The tails hang from a leaf only if it has two neighbours to spare, which none has.
        assert.equal(await countMatches(job), 6n * choose(leaves, 2) * choose(leaves - 2, 2));
        return costOf(finishPlanning(job, planCount(job, await problemOf(job))));
      };
      return decomposed(sandbox.addGraph(edges), { pattern: 'a-b-c-d-a, a-e, a-f' }, ask, { planning: 1e4 });
    };
    assert.ok((await costAt(10_000)) < 20 * (await costAt(1000)));
  });

  it('stop for progress within one root, and can be left there', async () => {
    // Only the hub has the label that the first vertex needs.
    const size = 400;
    const graph = sandbox.addGraph(
      [...range(size, 1).map((v) => [0, v]), ...seededGraph(size, 2, () => 0.3)],
      {
        vertices: range(size + 1),
        labels: range(size + 1).map((v) => (v === 0 ? 'hub' : 'other')),
      },
    );
    await withProgram(graph, 'h:hub-a-b-c-h, a-c, h-b', (views, request) => {
      const steps = [...views.sumHomomorphisms(request)];
      assert.equal(request.high - request.low, 1);
      assert.ok(steps.length > 10);
      assert.ok(steps.slice(1, 10).every(({ fraction }, at) => fraction > steps[at].fraction));
      const left = views.sumHomomorphisms(request);
      assert.equal(left.next().value.count, 0n);
      left.return();
    });
  });

  it('keep within their memory, or are not chosen', () =>
    withProgram(skewed, PRISM, (views, request) => {
      const total = (bytes) =>
        [...views.sumHomomorphisms({ ...request, bytes })].reduce((sum, { count }) => sum + count, 0n);
      const fits = (bytes) => views.trySums({ ...request, bytes, most: 1e18, effort: 1e6 }) < Infinity;
      let least = 100;
      for (; !fits(least); least = Math.ceil(1.5 * least)) assert.throws(() => total(least), /do not fit/);
      assert.ok(least > 100);
      assert.equal(total(least), total(request.bytes));
    }));

  it('do without lists of triangles that are too large', async () => {
    const graph = sandbox.addGraph(seededGraph(40, 1, () => 1));
    const listed = (bytes) =>
      decomposed(graph, { pattern: 'triangle' }, async (job) => {
        const { rows } = await problemOf(job);
        return job.session.views.triangleLists({ rows, relation: 0, bytes })?.sizes;
      });
    assert.equal(await listed(100_000), undefined);
    assert.equal(await listed(200_000), 40 * 39 * 38);
  });

  it('have their tables in the run’s estimate of memory', () =>
    withProgram(skewed, PRISM, (_, { bytes }) => {
      const hostBytes = (more) =>
        match.estimate(
          { dataset: skewed, parameters: { pattern: PRISM, ...more } },
          { backend: 'cpu', devices: 1, capacityBytes: Infinity },
        ).host;
      assert.ok(hostBytes() >= hostBytes({ anchor: '0' }) + 2 * bytes);
    }));
});
