import assert from 'node:assert/strict';
import fc from 'fast-check';
import { afterAll, it } from 'vitest';
import { patternOf } from '../../electron/analyses/mining/frequent/labelled-shape.ts';
import { findFrequent } from '../../electron/analyses/mining/frequent/run.ts';
import { printPattern } from '../../electron/analyses/mining/pattern/print.ts';
import { warningsOf } from '../../electron/analyses/results.ts';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { addLabelledGraph, dice, randomGraph } from '../support/pattern-cases.ts';
import { describeWithData, readGraph, readJson } from '../support/real-data.ts';
import { completeGraph, range } from '../support/references/counting.ts';
import { shapeKey, supportOf, supportsOf } from '../support/references/pattern.ts';
import { Sandbox } from '../support/sandbox.ts';
import { describeOnNative } from '../support/scale-cases.ts';

const effort = Number(process.env.WEFT_TEST_EFFORT ?? 1);

const spell = (patterns) => patterns.map((pattern) => [shapeKey(pattern), pattern.support]).sort();
const countsBySize = (patterns) =>
  range(patterns.at(-1)?.edges.length ?? 0).map(
    (at) => patterns.filter(({ edges }) => edges.length === at + 1).length,
  );
const inOneLabel = (size, arcs) => ({ size, arcs, labels: range(size).map(() => 'X') });

describeOnNative('frequent patterns', (backend) => {
  const sandbox = new Sandbox({ backend, threads: 3 });
  afterAll(() => sandbox.close());

  const find = (graph, parameters, options) =>
    sandbox.withSession(addLabelledGraph(sandbox, graph), (session) =>
      findFrequent(session, { arcs: false, ...parameters }, options),
    );
  const forAll = (runs, check) =>
    fc.assert(fc.asyncProperty(dice, check), {
      seed: 7,
      numRuns: Math.ceil(runs * effort),
      endOnFailure: true,
    });

  for (const [name, kinds] of Object.entries({
    edges: {},
    arcs: { arcs: true },
    'labelled edges': { edgeLabel: 'label' },
    'labelled arcs': { arcs: true, edgeLabel: 'label' },
  })) {
    it(`agrees with brute force on ${name}, among loops, repeats and opposite arcs`, () =>
      forAll(10, async (die) => {
        const graph = randomGraph(die, 9, die.pick([0.25, 0.4]));
        const [support, maxEdges] = [1 + die.below(3), name === 'edges' ? 4 : 3];
        const expected = [...supportsOf(graph, maxEdges, kinds)].filter(([, value]) => value >= support);
        for (const inSmallSteps of [false, true]) {
          const { patterns } = await find(graph, { support, maxEdges, ...kinds }, { inSmallSteps });
          assert.deepEqual(spell(patterns), expected.sort());
        }
      }));
  }

  it('gives the exact supports of large patterns, whose branches compete for vertices', () =>
    forAll(12, async (die) => {
      const size = 14 + die.below(4);
      const tree = range(size - 1).map((at) => [die.below(at + 1), at + 1]);
      const arcs = [...tree, ...range(4).map(() => [die.below(size), die.below(size)])];
      const graph = { size, arcs, labels: range(size).map(() => (die.chance(0.85) ? 'X' : 'Y')) };
      const parameters = { support: 1, maxEdges: 9, arcs: die.chance(0.2) };
      const { patterns } = await find(graph, parameters);
      for (const found of range(20).map(() => die.pick(patterns)))
        assert.equal(found.support, supportOf(graph, patternOf(found)));
      const common = await find(graph, { ...parameters, support: 3 }, { inSmallSteps: true });
      const figures = (list) => list.map(({ edges, support }) => [edges.length, support]);
      assert.deepEqual(figures(common.patterns), figures(patterns.filter(({ support }) => support >= 3)));
    }));

  it('finds each connected graph once in a complete graph', async () => {
    const pairs = completeGraph(10);
    const graph = inOneLabel(10, [...pairs, ...pairs.map((pair) => pair.toReversed())]);
    const counts = async (more) => countsBySize((await find(graph, { support: 10, ...more })).patterns);
    // The numbers of connected graphs, and of connected digraphs, by their edges.
    assert.deepEqual(await counts({ maxEdges: 9 }), [1, 1, 3, 5, 12, 30, 79, 227, 710]);
    assert.deepEqual(await counts({ maxEdges: 6, arcs: true }), [1, 4, 12, 53, 237, 1306]);
  });

  it('does not try the arrangements of leaves that are too few', async () => {
    // Two hubs share 29 leaves. A pattern with a leaf too many fails in 29! ways.
    const arcs = range(29).flatMap((leaf) => [29, 30].map((hub) => [leaf, hub]));
    const graph = {
      size: 31,
      arcs,
      labels: range(31).map((vertex) => (vertex < 29 ? 'leaf' : `hub ${vertex}`)),
    };
    const { patterns } = await find(graph, { support: 1, maxEdges: 31 });
    assert.equal(Math.max(...patterns.map(({ labels }) => labels.length)), 31);
  });

  it('writes arcs from a source onward', async () => {
    const arcs = [
      [2, 1, 'pays'],
      [1, 0, 'lends to'],
    ];
    const graph = { size: 3, arcs, labels: ['A', 'B', 'C'] };
    const { patterns } = await find(graph, { support: 1, maxEdges: 2, arcs: true, edgeLabel: 'label' });
    assert.equal(printPattern(patternOf(patterns.at(-1))), 'a:C-[pays]->b:B, b-["lends to"]->c:A');
  });

  it('ends at the most patterns, with all the smaller ones', async () => {
    const graph = inOneLabel(8, completeGraph(8));
    const upTo = (mostPatterns, inSmallSteps) =>
      find(graph, { support: 1, maxEdges: 5 }, { mostPatterns, inSmallSteps });
    const { patterns, search } = await upTo(13);
    assert.deepEqual([countsBySize(patterns), search], [[1, 1, 3, 5, 3], { end: 'full', wholeTo: 4 }]);
    assert.deepEqual((await upTo(13, true)).patterns, patterns);
    assert.equal((await upTo(22)).search, undefined);
  });

  it('keeps what it has found when it is stopped in a search that would not end', async () => {
    // Refuting an odd cycle in a complete bipartite graph takes a walk along every path.
    const graph = inOneLabel(
      200,
      completeGraph(200).filter(([a, b]) => (a + b) % 2),
    );
    const cancel = new CancelFlag();
    let reports = 0;
    const report = ({ stage }) =>
      stage.startsWith('Patterns of 5 edges') && ++reports > 12 && cancel.cancel();
    const run = await sandbox.run(
      addLabelledGraph(sandbox, graph),
      'frequent',
      { maxEdges: 20 },
      { cancel, report },
    );
    assert.deepEqual(run.result.search, { end: 'stopped', wholeTo: 4 });
    assert.deepEqual(countsBySize(run.result.patterns), [1, 1, 2, 4, 7]);
    assert.deepEqual(
      run.history.map(({ patterns }) => patterns),
      [1, 1, 2, 4],
    );
    assert.match(warningsOf(run)[0], /stopped after 15 patterns. All those with up to 4 edges/);
  });

  describeWithData('real graphs', () => {
    const load = (file) => sandbox.addGraph(...readGraph(`graphs/${file}`));

    it('finds those of citeseer', async () => {
      const citeseer = load('citeseer/citeseer.lg');
      const expected = readJson('graphs/expected.json').citeseer_frequent;
      for (const [threshold, bySize] of Object.entries(expected.patterns_with_1_to_5_edges)) {
        const support = Number(threshold);
        const { patterns } = (await sandbox.run(citeseer, 'frequent', { support, maxEdges: 5 })).result;
        assert.deepEqual(countsBySize(patterns), bySize.filter(Boolean));
        const listed = expected.patterns_at_support_50.filter((pattern) => pattern.support >= support);
        assert.deepEqual(spell(patterns), spell(listed));
      }
    });

    it('finds the 81 of hprd that T-FSM finds', async () => {
      const { result } = await sandbox.run(load('hprd/HPRD.graph'), 'frequent', {
        support: 150,
        maxEdges: 31,
      });
      assert.deepEqual(countsBySize(result.patterns), [6, 14, 16, 13, 15, 10, 7]);
    });
  });
});
