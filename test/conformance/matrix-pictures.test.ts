import assert from 'node:assert/strict';
import { SingularValueDecomposition } from 'ml-matrix';
import { afterAll, beforeAll, it } from 'vitest';
import { factorErrors } from '../../electron/analyses/recommenders/factors/factor-errors.ts';
import { matrixFacts } from '../../electron/analyses/matrix/facts.ts';
import { heatMap } from '../../electron/analyses/matrix/heat-map.ts';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { heatMapRequestSchema } from '../../electron/common/datasets/matrix-picture.ts';
import { withModel } from '../../electron/engine/runs/model/with-model.ts';
import { describeOnBackends } from '../support/backends.ts';
import { range } from '../support/references/counting.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';

function assertNear(actual, expected, slack = 2e-5) {
  assert.ok(Math.abs(actual - expected) <= slack, `${actual} against ${expected}`);
}

describeOnBackends('matrix pictures', (backend) => {
  let sandbox;
  beforeAll(() => {
    sandbox = new Sandbox({ backend });
  });
  afterAll(() => sandbox.close());
  const draw = (dataset, request) =>
    sandbox.withSession(dataset, (session) => heatMap(session, heatMapRequestSchema.parse(request)));
  const factsOf = (edges) => sandbox.withSession(sandbox.addGraph(edges), matrixFacts);
  const errorsOf = (run) =>
    withModel(
      { project: sandbox.project.snapshot(), runId: run.id, choice: { backend } },
      { workspace: sandbox.workspace, monitor: { cancel: new CancelFlag(), report() {} } },
      factorErrors,
    );

  const random = seeded(5);
  const [users, items] = [range(37), range(23)];
  const ratings = users.flatMap((user) =>
    items
      .filter(() => random() < 0.6)
      .map((item) => [user, item, 1 + ((user * item + (user % 3) + (item % 2)) % 5)]),
  );

  it('bins a matrix, or a part of it, in either order', async () => {
    const dataset = sandbox.addRatings(ratings, { users, items });
    const byDegree = (ids, side) => {
      const degree = (id) => ratings.filter((row) => row[side] === id).length;
      return ids.toSorted((a, b) => degree(b) - degree(a));
    };
    for (const request of [
      { bins: 5 },
      { bins: 99 },
      { bins: 4, order: 'degree', rows: [3, 30], columns: [20, 23] },
    ]) {
      const orders = request.order ? [byDegree(users, 0), byDegree(items, 1)] : [users, items];
      const { rows, columns, cells } = await draw(dataset, request);
      const members = ({ edges }, bin, side) => orders[side].slice(edges[bin], edges[bin + 1]);
      assert.deepEqual([rows.edges[0], rows.edges.at(-1)], request.rows ?? [0, 37]);
      assert.ok(rows.names.length <= request.bins);
      assert.deepEqual(
        rows.names,
        rows.names.map((_, bin) => String(members(rows, bin, 0)[0])),
      );
      const expected = rows.names.flatMap((_, row) =>
        columns.names.flatMap((_, column) => {
          const inside = ratings.filter(
            ([user, item]) =>
              members(rows, row, 0).includes(user) && members(columns, column, 1).includes(item),
          );
          const sum = inside.reduce((total, [, , value]) => total + value, 0);
          return inside.length === 0 ? [] : { row, column, count: inside.length, mean: sum / inside.length };
        }),
      );
      assert.deepEqual(cells, expected);
    }
    await assert.rejects(draw(dataset, { rows: [30, 38] }), /no rows from 31 to 38/);
  });

  it('tells the kinds of symmetry apart, and counts a weight of 0 on the diagonal', async () => {
    const mirrored = [
      ['a', 'b', 2],
      ['b', 'a', 2],
      ['b', 'c', 1],
      ['c', 'b', 1],
      ['a', 'a', 0],
      ['c', 'c', -3],
    ];
    assert.deepEqual(await factsOf(mirrored), {
      rows: 3,
      columns: 3,
      entries: 6,
      longestRow: { name: 'a', length: 2 },
      longestColumn: { name: 'a', length: 2 },
      square: {
        symmetry: 'full',
        mirrored: 1,
        diagonalEntries: 2,
        diagonal: { least: -3, most: 0, sum: -3 },
      },
    });
    assert.equal((await factsOf([...mirrored, ['a', 'b', 1]])).square.symmetry, 'structure');
    const { square, longestRow, longestColumn } = await factsOf([
      ['a', 'b'],
      ['b', 'a'],
      ['c', 'b'],
      ['d', 'b'],
      ['d', 'b'],
    ]);
    assert.deepEqual(square, { symmetry: 'none', mirrored: 0.5, diagonalEntries: 0 });
    assert.deepEqual([longestRow.length, longestColumn], [1, { name: 'b', length: 3 }]);
  });

  it('ends at the run’s own errors, with or without biases, cold rows included', async () => {
    const dataset = sandbox.addRatings(ratings);
    const test = sandbox.addRatings([
      [0, 0, 3],
      [1, 'new', 5],
      ['new', 2, 1],
      ['new', 'new', 2],
    ]);
    for (const parameters of [
      {},
      { biases: false },
      { testDataset: test.id },
      { biases: false, testDataset: test.id },
      { factors: 40 },
    ]) {
      const run = await sandbox.run(dataset, 'als', { factors: 5, iterations: 3, ...parameters });
      const errors = await errorsOf(run);
      assert.deepEqual(
        errors.map(({ factors }) => factors),
        range(run.parameters.factors + 1),
      );
      assertNear(errors.at(-1).trainRmse, run.result.trainRmse);
      assertNear(errors.at(-1).testRmse, run.result.testRmse);
    }
  });

  it('takes the factors in the order of the dense predictions’ singular values', async () => {
    const dataset = sandbox.addRatings(ratings, { users, items });
    for (const implicit of [false, true]) {
      const parameters = {
        factors: 4,
        iterations: 4,
        testFraction: 0,
        ...(implicit ? { lambda: 1 } : { biases: false }),
      };
      const run = await sandbox.run(dataset, implicit ? 'implicit-als' : 'als', parameters);
      const [x, y] = sandbox.read((reader) =>
        ['user', 'item'].map((side) => reader.run(run.id).arrays.open(`${side}-factors`, 'float32').read()),
      );
      const weight = (id, side) =>
        implicit ? 1 : Math.sqrt(ratings.filter((row) => row[side] === id).length);
      const predicted = (user, item) =>
        range(4).reduce((sum, at) => sum + x[4 * user + at] * y[4 * item + at], 0);
      const { leftSingularVectors, rightSingularVectors, diagonal } = new SingularValueDecomposition(
        users.map((user) => items.map((item) => weight(user, 0) * predicted(user, item) * weight(item, 1))),
      );
      for (const { factors, trainRmse, testRmse } of await errorsOf(run)) {
        const squares = ratings.map(([user, item, value]) => {
          const term = (at) =>
            diagonal[at] * leftSingularVectors.get(user, at) * rightSingularVectors.get(item, at);
          const guess =
            range(factors).reduce((sum, at) => sum + term(at), 0) / weight(user, 0) / weight(item, 1);
          return ((implicit ? 1 : value) - guess) ** 2;
        });
        assertNear(
          trainRmse,
          Math.sqrt(squares.reduce((sum, square) => sum + square) / ratings.length),
          1e-4,
        );
        assert.equal(testRmse, null);
      }
    }
  });
});
