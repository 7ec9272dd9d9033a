import { afterAll, describe, expect, it } from 'vitest';
import { warningsOf } from '../../electron/analyses/results.ts';
import { rowOf } from '../../electron/analyses/recommenders/model.ts';
import { describeWithData, readGraph } from '../support/real-data.ts';
import { range } from '../support/references/counting.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';

const sandbox = new Sandbox();
afterAll(() => sandbox.close());

const worths = {
  'resource-allocation': (degree) => 1 / degree,
  'adamic-adar': (degree) => 1 / Math.log(degree),
  'common-neighbours': () => 1,
};

/** Every non-neighbour that shares a neighbour, the best first. */
function candidatesOf(rows, vertex, method) {
  return range(rows.length)
    .filter((other) => other !== vertex && !rows[vertex].includes(other))
    .map((other) => ({ other, shared: rows[other].filter((one) => rows[vertex].includes(one)) }))
    .map((found) => ({
      ...found,
      score: found.shared.reduce((sum, one) => sum + worths[method](rows[one].length), 0),
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}

const rowsOf = (matrix) => range(matrix.rows).map((row) => [...rowOf(matrix, row).items]);

function untidy(seed, size) {
  const random = seeded(seed);
  const edges = range(5 * size).map(() => [0, 1].map(() => Math.floor((size - 2) * random() ** 2)));
  return sandbox.addGraph(edges, { vertices: range(size) });
}

describe('link prediction', () => {
  it('suggests the best non-neighbours of a vertex, with the neighbours that make each score', async () => {
    const graph = untidy(1, 50);
    const rows = await sandbox.withSession(graph, async ({ views, dataset }) =>
      rowsOf(views.simpleGraph(dataset)),
    );
    for (const method of Object.keys(worths)) {
      for (const vertex of [0, 7, 30, 49]) {
        const run = await sandbox.run(graph, 'links', { for: String(vertex), method, top: 8 });
        const expected = candidatesOf(rows, vertex, method);
        expect(run.result.scores.map(({ score }) => score)).toEqual(
          expected.slice(0, 8).map(({ score }) => expect.closeTo(score, 5)),
        );
        for (const { id, score, shared, through } of run.result.scores) {
          const own = expected.find(({ other }) => other === Number(id));
          expect([shared, score]).toEqual([own.shared.length, expect.closeTo(own.score, 5)]);
          expect(own.shared).toEqual(expect.arrayContaining(through.map((one) => Number(one.id))));
          if (shared === through.length)
            expect(through.reduce((sum, { part }) => sum + part, 0)).toBeCloseTo(score, 5);
        }
        expect(warningsOf(run)).toHaveLength(expected.length > 0 ? 0 : 1);
      }
    }
    await expect(sandbox.run(graph, 'links', { for: 'nobody' })).rejects.toThrow(
      'no vertex with the id "nobody"',
    );
  });

  it('tests on edges that it has not seen, with a recall between the worst and the best order of ties', async () => {
    for (let seed = 1; seed <= 4; seed++) {
      const graph = untidy(seed, 30 * seed);
      const [all, kept, lost] = await sandbox.withSession(graph, async ({ views, dataset }) => {
        const whole = views.simpleGraph(dataset);
        return [whole, ...Object.values(views.holdOutEdges(whole, 0.2, seed))].map(rowsOf);
      });
      expect(kept.map((row, vertex) => [...row, ...lost[vertex]].sort((a, b) => a - b))).toEqual(all);
      expect(lost.every((row, vertex) => row.every((other) => lost[other].includes(vertex)))).toBe(true);
      const losers = range(all.length).filter((vertex) => lost[vertex].length > 0);
      const { result } = await sandbox.run(graph, 'links', { holdOut: 0.2, top: 5, seed });
      expect(result.testVertices).toBe(losers.length);
      for (const { method, recall } of result.methods.slice(0, 3)) {
        const recallWith = (favour) =>
          losers.reduce((sum, vertex) => {
            const isLost = ({ other }) => lost[vertex].includes(other);
            const nudged = (one) => one.score * (1 + favour * isLost(one));
            const list = candidatesOf(kept, vertex, method)
              .sort((a, b) => nudged(b) - nudged(a))
              .slice(0, 5);
            return sum + list.filter(isLost).length / lost[vertex].length / losers.length;
          }, 0);
        expect(recall).toBeGreaterThan(recallWith(-2e-4) - 1e-6);
        expect(recall).toBeLessThan(recallWith(2e-4) + 1e-6);
      }
    }
  });

  it('points to the recommenders for a graph of two sides, and refuses one with nothing to hold out', async () => {
    const random = seeded(3);
    const purchases = range(2000).map(() => [
      `u${Math.floor(200 * random())}`,
      `i${Math.floor(80 * random() ** 2)}`,
    ]);
    const run = await sandbox.run(sandbox.addGraph(purchases), 'links');
    expect([run.result.recall, warningsOf(run)]).toEqual([0, [expect.stringContaining('use a recommender')]]);
    await expect(sandbox.run(sandbox.addGraph([['a', 'a']]), 'links')).rejects.toThrow(
      'left none to test on',
    );
  });
});

describeWithData('link prediction on real graphs', () => {
  it('reaches the reference recalls on facebook', async () => {
    const run = await sandbox.run(
      sandbox.addGraph(...readGraph('graphs/facebook/facebook_combined.txt')),
      'links',
    );
    // The references come from another tenth of the edges.
    [0.581, 0.562, 0.546].forEach((recall, at) =>
      expect(Math.abs(run.result.methods[at].recall - recall)).toBeLessThan(0.02),
    );
    expect([run.result.recall, warningsOf(run)]).toEqual([run.result.methods[0].recall, []]);
  });
});
