import assert from 'node:assert/strict';
import fc from 'fast-check';
import { afterAll, it } from 'vitest';
import { countMatches } from '../../electron/analyses/mining/matching/count.ts';
import { defaultTuning } from '../../electron/analyses/mining/matching/job.ts';
import { pageOfMatches, streamMatches } from '../../electron/analyses/mining/matching/list.ts';
import { printPattern } from '../../electron/analyses/mining/pattern/print.ts';
import { describeMining } from '../support/mining-backends.ts';
import {
  addLabelledGraph,
  arbitraryPrices,
  dice,
  participationOf,
  patternWithin,
  plant,
  randomGraph,
  randomPattern,
  withJob,
} from '../support/pattern-cases.ts';
import { range } from '../support/references/counting.ts';
import { embeddingsOf, subgraphKey, symmetriesOf } from '../support/references/pattern.ts';
import { Sandbox } from '../support/sandbox.ts';

/** Scales the number of cases: down under a sanitizer, or up for a soak. */
const effort = Number(process.env.WEFT_TEST_EFFORT ?? 1);

async function allPages(job, limit) {
  const rows = [];
  let after;
  do {
    const page = await pageOfMatches(job, limit, after);
    assert.ok(page.next ? page.matches.length === limit : page.matches.length <= limit);
    rows.push(...page.matches.map((match) => match.map(({ id }) => Number(id))));
    after = page.next;
  } while (after);
  return rows;
}

describeMining('patterns against brute force', (backend, { slow, split }) => {
  const sandbox = new Sandbox({ backend, threads: 3 });
  afterAll(() => sandbox.close());

  // A software adapter takes a part of the cases, and other ones with small bindings.
  const forAll = (runs, check) =>
    fc.assert(fc.asyncProperty(dice, check), {
      seed: split ? 8 : 7,
      numRuns: Math.ceil(runs * effort * (slow ? 0.25 : 1)),
      endOnFailure: true,
    });

  /** Calls `check(job, expected)` on a random query. A third of them suspend at every step, with a tiny buffer. */
  async function onRandomQuery(die, [vertices, density], patternSize, check) {
    const graph = randomGraph(die, vertices, density);
    const pattern =
      patternSize > 8 ? patternWithin(die, graph, patternSize) : randomPattern(die, patternSize);
    if (patternSize <= 8 && die.chance(0.6)) plant(graph, pattern);
    const [induced, anchor] = [die.chance(0.3), die.chance(0.25) ? die.below(vertices) : undefined];
    const embeddings = embeddingsOf(graph, pattern, induced).filter(
      (map) => anchor === undefined || map.includes(anchor),
    );
    const symmetries = symmetriesOf(pattern, induced);
    const query = { pattern: printPattern(pattern), induced, anchor: anchor?.toString() };
    const tuning =
      die.chance(1 / 3) && embeddings.length < 3000 ? { milliseconds: 0, bufferRows: 1 + die.below(5) } : {};
    const expected = { embeddings, symmetries, subgraphs: embeddings.length / symmetries.length };
    await withJob(sandbox, addLabelledGraph(sandbox, graph), query, (job) => check(job, expected), {
      tuning,
    }).catch((error) =>
      Promise.reject(new Error(`${JSON.stringify({ query, tuning })}: ${error.message}`, { cause: error })),
    );
  }

  async function checkCounts(job, { embeddings, symmetries, subgraphs }) {
    assert.equal(job.symmetry.order(), BigInt(symmetries.length));
    assert.equal(await countMatches(job), BigInt(subgraphs));
    const shares = range(job.session.dataset.record.summary.vertices).fill(0);
    for (const map of embeddings) for (const vertex of map) shares[vertex]++;
    assert.deepEqual(
      await participationOf(job, BigInt(subgraphs)),
      shares.map((share) => BigInt(share / symmetries.length)),
    );
  }

  async function checkListing(job, { embeddings, symmetries, subgraphs }) {
    const valid = new Set(embeddings.map((map) => map.join()));
    const checkRows = (rows, count) => {
      assert.equal(rows.length, count);
      assert.ok(rows.every((row) => valid.has(row.join())));
      assert.equal(new Set(rows.map((row) => subgraphKey(row, symmetries))).size, count);
    };
    const width = job.pattern.vertices.length;
    for (const limit of [Infinity, 3]) {
      const rows = [];
      for await (const { codes } of streamMatches(job, limit))
        for (let at = 0; at < codes.length; at += width) rows.push([...codes.subarray(at, at + width)]);
      checkRows(rows, Math.min(limit, subgraphs));
    }
    const paged = await allPages(job, Math.ceil(subgraphs / 3) + 1);
    checkRows(paged, subgraphs);
    assert.deepEqual(await allPages({ ...job, tuning: defaultTuning }, subgraphs + 1), paged);
  }

  it('counts small patterns, in all and at each vertex', () =>
    forAll(160, (die) =>
      onRandomQuery(die, [6 + die.below(6), die.pick([0.3, 0.6, 0.9])], 2 + die.below(4), checkCounts),
    ));

  it('counts patterns of 6 to 8 vertices', () =>
    forAll(80, (die) => onRandomQuery(die, [10, die.pick([0.45, 0.7])], 6 + die.below(3), checkCounts)));

  it('counts by decomposition, in all and at each vertex', () =>
    forAll(backend === 'cpu' ? 80 : 16, (die) =>
      onRandomQuery(die, [9, die.pick([0.4, 0.7])], 3 + die.below(5), (job, expected) => {
        // Each absent link doubles the patterns to plan.
        const absent = job.constraints.links.flat(2).filter((link) => link.absent).length / 2;
        const prices = job.pattern.vertices.length + absent < 10 ? arbitraryPrices(die) : {};
        const tuning = { ...job.tuning, decompose: 'always', formulas: die.chance(0.5), prices };
        return checkCounts({ ...job, tuning }, expected);
      }),
    ));

  it('counts labelled patterns of 9 to 14 vertices', () =>
    forAll(40, (die) => onRandomQuery(die, [18, 0.22], 9 + die.below(6), checkCounts)));

  it('counts where rows are longer than a warp', () =>
    forAll(12, (die) => onRandomQuery(die, [45, 0.8], 3, checkCounts)));

  it('lists each subgraph once, in a stream and in pages', () =>
    forAll(100, (die) =>
      onRandomQuery(die, [6 + die.below(4), die.pick([0.4, 0.7])], 2 + die.below(5), checkListing),
    ));

  it('lists where rows are longer than a warp', () =>
    forAll(6, (die) => onRandomQuery(die, [40, 0.9], 2 + die.below(2), checkListing)));
});
