import assert from 'node:assert/strict';
import { it } from 'vitest';
import { edgeScores, reductions } from '../../electron/common/backend/segment-ops.ts';
import { describeOnDevices } from '../support/backends.ts';
import {
  broadcastOf,
  finiteDifferences,
  poolOf,
  scoresOf,
  softmaxOf,
  spreadOf,
} from '../support/references/segment.ts';
import { seeded } from '../support/seeded.ts';
import { assertRefused, HIGHEST, hugeRow, structureOf, structures, withTensors } from '../support/tensors.ts';

const picks = (reduction) => reduction === 'min' || reduction === 'max';
const random = seeded(5);
const below = (bound) => Math.floor(random() * bound);

// [label, structure, batch, width]. The widths lie on each side of those at which a kernel changes shape.
const CASES = [
  ...Object.entries(structures).flatMap(([name, structure]) => [
    [name, structure, 1, 1],
    [name, structure, 3, 5],
    [name, structure, 2, 8],
  ]),
  ...[2, 17, 64, 75, 132, 260].map((width) => ['mixed rows', structures['mixed rows'], 1, width]),
  ['a huge row', hugeRow, 1, 1],
  ...Array.from({ length: 6 }, (_, seed) => {
    const lengths = Array.from({ length: 1 + below(12) }, () => below(2 ** below(11)));
    return [`random ${seed}`, structureOf(lengths, 1 + below(50), seed), 1 + below(3), 1 + below(24)];
  }),
].map(([name, structure, batch, width]) => [
  `${name}, batch ${batch}, width ${width}`,
  structure,
  batch,
  width,
]);
const VECTOR_CASES = CASES.filter(([, , , width]) => width <= 8);
const SMALL = structureOf([0, 1, 4, 0, 9, 2], 5);

const COMBINATIONS = {
  add: (x, y) => x + y,
  subtract: (x, y) => x - y,
  multiply: (x, y) => x * y,
  divide: (x, y) => x / y,
  squaredDifference: (x, y) => (x - y) ** 2,
  copy: (_, y) => y,
};

function tests(device) {
  const onEach = async (cases, body) => {
    for (const [label, structure, batch, width] of cases) {
      await withTensors(device(), async (t) =>
        body(t, { label, structure, batch, width, matrix: await t.matrix(structure) }),
      );
    }
  };
  const assertInts = async (array, expected, label) =>
    assert.deepEqual(await device().read(array), Int32Array.from(expected), label);

  it("gives each entry's segment", () =>
    onEach(VECTOR_CASES, async (t, { label, structure, matrix }) => {
      const result = await t.ints(Array(structure.entries).fill(-7));
      await device().segmentIds({ matrix, result });
      await assertInts(result, structure.rowOf, label);
    }));

  it('reduces segments, and the first entry wins a tie', () =>
    onEach(VECTOR_CASES, async (t, { label, structure, batch, matrix }) => {
      for (const reduction of reductions) {
        const table = (picks(reduction) ? t.tied : t.numbers)(batch * structure.entries);
        const expected = poolOf(structure, { batch, width: 1, table, reduction }, (entry) => entry);
        const positions = picks(reduction) ? await t.ints(expected.positions.map(() => 99)) : undefined;
        const fields = { matrix, batch, values: await t.floats(table), reduction, positions };
        await t.check(`${reduction} of ${label}`, expected.values, (output) =>
          device().segmentReduce({ ...fields, ...output }),
        );
        if (positions) await assertInts(positions, expected.positions, label);
      }
    }));

  it('tells a segment of the lowest float from an empty one, and finds a late winner in a huge one', () =>
    withTensors(device(), async (t) => {
      const values = new Float32Array(hugeRow.entries).fill(-HIGHEST);
      values[3 + 149_990] = values[3 + 149_995] = -5;
      const [result, positions] = [await t.floats([0, 0, 0, 0]), await t.ints([9, 9, 9, 9])];
      await device().segmentReduce({
        matrix: await t.matrix(hugeRow),
        values: await t.floats(values),
        reduction: 'max',
        result,
        positions,
      });
      assert.deepEqual([...(await device().read(result))], [-HIGHEST, -HIGHEST, -5, -HIGHEST]);
      await assertInts(positions, [0, -1, 149_990, 0]);
    }));

  it("combines each entry with its segment's value", () =>
    onEach(VECTOR_CASES, async (t, { label, structure, batch, matrix }) => {
      const [values, segmentValues] = [
        t.numbers(batch * structure.entries),
        t.numbers(batch * structure.rows).map((x) => x + 2),
      ];
      const fields = {
        matrix,
        batch,
        values: await t.floats(values),
        segmentValues: await t.floats(segmentValues),
      };
      for (const [combine, rule] of Object.entries(COMBINATIONS).slice(structure === hugeRow ? 4 : 0)) {
        await t.check(
          `${combine} of ${label}`,
          broadcastOf(structure, batch, values, segmentValues, rule),
          (output) =>
            device().segmentBroadcast({
              ...fields,
              ...output,
              combine,
              ...(combine === 'copy' && { values: undefined }),
            }),
        );
      }
    }));

  it('takes a softmax of values whose powers would overflow', () =>
    onEach(VECTOR_CASES, async (t, { label, structure, batch, matrix }) => {
      const values = t.numbers(batch * structure.entries).map((x) => 500 + 4 * x);
      const fields = { matrix, batch, values: await t.floats(values) };
      await t.check(
        label,
        softmaxOf(structure, batch, values),
        (output) => device().segmentSoftmax({ ...fields, ...output }),
        1e-6,
      );
    }));

  it('scores edges', () =>
    onEach(CASES, async (t, { label, structure, batch, width, matrix }) => {
      const [rowTable, columnTable] = [structure.rows, structure.columns].map((lines) =>
        t.numbers(batch * lines * width),
      );
      const fields = {
        matrix,
        batch,
        width,
        rowTable: await t.floats(rowTable),
        columnTable: await t.floats(columnTable),
      };
      for (const score of edgeScores) {
        const expected = scoresOf(structure, { batch, width, rowTable, columnTable, score }).map(
          (x) => -0.5 * x,
        );
        await t.check(`${score} of ${label}`, expected, (output) =>
          device().edgeScore({ ...fields, ...output, score, scale: -0.5 }),
        );
      }
    }));

  it('pools rows', () =>
    onEach(CASES, async (t, { label, structure, batch, width, matrix }) => {
      for (const [reduction, weights] of [
        ...reductions.map((one) => [one]),
        ['sum', t.numbers(batch * structure.entries)],
      ]) {
        const table = (picks(reduction) ? t.tied : t.numbers)(batch * structure.columns * width);
        const expected = poolOf(structure, { batch, width, table, weights, reduction });
        const positions = picks(reduction) ? await t.ints(expected.positions.map(() => 99)) : undefined;
        const fields = {
          matrix,
          batch,
          width,
          reduction,
          positions,
          table: await t.floats(table),
          weights: await t.floats(weights),
        };
        await t.check(
          `${reduction} of ${label}`,
          expected.values,
          (output) => device().pool({ ...fields, ...output }),
          1e-4,
        );
        if (positions) await assertInts(positions, expected.positions, label);
      }
    }));

  it('spreads rows over their columns', () =>
    onEach(CASES, async (t, { label, structure, batch, width, matrix }) => {
      const table = t.numbers(batch * structure.rows * width);
      const [someWeights, someWinners] = [
        t.numbers(batch * structure.entries),
        t.tied(table.length).map((x) => x + 1),
      ];
      for (const [weights, winners] of [
        [],
        [someWeights],
        [undefined, someWinners],
        [someWeights, someWinners],
      ]) {
        const fields = {
          matrix,
          batch,
          width,
          table: await t.floats(table),
          weights: await t.floats(weights),
          winners: await t.ints(winners),
        };
        const expected = spreadOf(structure, { batch, width, table, weights, winners });
        await t.check(label, expected, (output) => device().spread({ ...fields, ...output }), 1e-4);
      }
    }));

  it('gives the same bits every time', () =>
    withTensors(device(), async (t) => {
      const fields = { width: 4, reduction: 'sum', weights: await t.floats(t.numbers(hugeRow.entries)) };
      for (const [name, from, to] of [
        ['pool', hugeRow.columns, hugeRow.rows],
        ['spread', hugeRow.rows, hugeRow.columns],
      ]) {
        const table = await t.floats(t.numbers(4 * from));
        const once = async () => {
          const result = await t.floats(Array(4 * to).fill(0));
          await device()[name]({ ...fields, matrix: await t.matrix(hugeRow), table, result });
          return device().read(result);
        };
        assert.deepEqual(await once(), await once());
      }
    }));

  const GRADIENT_CASES = [
    ['small', SMALL, 1, 1],
    ['small', SMALL, 2, 3],
    ['no entries', structures['no entries'], 2, 2],
    ['no rows', structures['no rows'], 2, 2],
  ];

  it("has a softmax's gradient that agrees with finite differences", () =>
    onEach(GRADIENT_CASES, async (t, { label, structure, batch, matrix }) => {
      const [values, gradient] = [0, 1].map(() => t.numbers(batch * structure.entries));
      const fields = {
        matrix,
        batch,
        softmax: await t.floats(softmaxOf(structure, batch, values)),
        gradient: await t.floats(gradient),
      };
      const expected = finiteDifferences(values, gradient, (moved) => softmaxOf(structure, batch, moved));
      await t.check(label, expected, (output) => device().segmentSoftmaxGradient({ ...fields, ...output }));
    }));

  it("has edge scores' gradients that agree with finite differences", () =>
    onEach(GRADIENT_CASES, async (t, { label, structure, batch, width, matrix }) => {
      const tables = {
        rowTable: t.numbers(batch * structure.rows * width),
        columnTable: t.numbers(batch * structure.columns * width),
      };
      const gradient = t.numbers(batch * structure.entries);
      const fields = {
        matrix,
        batch,
        width,
        gradient: await t.floats(gradient),
        rowTable: await t.floats(tables.rowTable),
        columnTable: await t.floats(tables.columnTable),
      };
      for (const score of edgeScores) {
        for (const side of ['row', 'column']) {
          const expected = finiteDifferences(tables[`${side}Table`], gradient, (moved) =>
            scoresOf(structure, { ...tables, batch, width, score, [`${side}Table`]: moved }),
          );
          await t.check(`${side}s of ${score}, ${label}`, expected, ({ result, accumulate }) =>
            device().edgeScoreGradient({ ...fields, score, accumulate, [`${side}Result`]: result }),
          );
        }
      }
    }));

  it("has pooling's gradients that agree with finite differences", () =>
    onEach(GRADIENT_CASES, async (t, { label, structure, batch, width, matrix }) => {
      const [table, gradient] = [structure.columns, structure.rows].map((lines) =>
        t.numbers(batch * lines * width),
      );
      for (const [reduction, weights] of [
        ...reductions.map((one) => [one]),
        ['sum', t.numbers(batch * structure.entries)],
      ]) {
        const forward = (moved) => poolOf(structure, { batch, width, table, weights, reduction, ...moved });
        const positions = picks(reduction) ? await t.ints(forward().positions) : undefined;
        const fields = {
          matrix,
          batch,
          width,
          reduction,
          positions,
          table: await t.floats(table),
          weights: await t.floats(weights),
          gradient: await t.floats(gradient),
        };
        await t.check(
          `${reduction} of ${label}`,
          finiteDifferences(table, gradient, (moved) => forward({ table: moved }).values),
          ({ result, accumulate }) => device().poolGradient({ ...fields, tableResult: result, accumulate }),
        );
        if (!weights) continue;
        await t.check(
          `weights of ${label}`,
          finiteDifferences(weights, gradient, (moved) => forward({ weights: moved }).values),
          ({ result, accumulate }) => device().poolGradient({ ...fields, weightResult: result, accumulate }),
        );
      }
    }));

  it('refuses wrong shapes and meaningless options', () =>
    withTensors(device(), async (t) => {
      const matrix = await t.matrix(structureOf([2, 1], 2));
      const [table, result, weights] = [
        await t.floats([1, 2]),
        await t.floats([0, 0]),
        await t.floats([1, 1, 1]),
      ];
      const good = { matrix, width: 1, table, result, reduction: 'sum' };
      await assertRefused(device().pool({ ...good, width: 2 }), /`table` must have 4 elements/);
      await assertRefused(device().pool({ ...good, batch: 0 }), /`batch`/);
      await assertRefused(
        device().pool({ ...good, result: table }),
        /`result` must not be one of the inputs/,
      );
      await assertRefused(
        device().pool({ ...good, reduction: 'max', weights }),
        /`weights` go only with a sum/,
      );
      await assertRefused(device().pool({ ...good, positions: await t.ints([0, 0]) }), /`positions` go only/);
      await assertRefused(device().spread({ ...good, weights: table }), /`weights` must have 3 elements/);
      await assertRefused(
        device().poolGradient({ ...good, reduction: 'max', gradient: table, tableResult: result }),
        /needs `positions`/,
      );
    }));
}

describeOnDevices('segment operations', tests, { smallBinding: 1 << 17 });
