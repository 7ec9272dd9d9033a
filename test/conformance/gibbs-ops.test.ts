// The draws are held to float64 posteriors: their means exactly, and their covariances by many draws of one problem.
import assert from 'node:assert/strict';
import { it } from 'vitest';
import { withScope } from '../../electron/common/backend/scope.ts';
import { uploadChunk } from '../../electron/common/backend/upload-chunk.ts';
import { describeOnDevices } from '../support/backends.ts';
import { dot, hostCsr, randomRows, relativeError, rowOf } from '../support/references/als.ts';
import { distanceFromStandard, posterior } from '../support/references/normal.ts';
import { seeded } from '../support/seeded.ts';

/** In standard errors. The worst of a few thousand figures is about 4 by chance. */
const CHANCE = 5;
/** It leaves almost no noise, so a row is reflected in its mean. */
const MIRROR = 1 - 2 ** -24;
const SETTINGS = { mean: 3, scale: 0.8, noisePrecision: 2.5, trustStrength: 4, seed: 11 };

function rowProblem(factors, lengths, copies = 1) {
  const random = seeded(factors);
  const numbers = (length, least, most) =>
    Float32Array.from({ length }, () => least + (most - least) * random());
  const repeated = (table) =>
    Float32Array.from({ length: copies * table.length }, (_, at) => table[at % table.length]);
  const [columns, width] = [Math.max(300, ...lengths), factors + 1];
  const rows = randomRows(random, lengths, columns, () => 1 + 4 * random());
  return {
    factors,
    columns,
    rows: Array(copies).fill(rows).flat(),
    fixed: { table: numbers(columns * width, -0.4, 0.6), trust: numbers(columns, 0.3, 2) },
    drawn: {
      table: repeated(numbers(lengths.length * width, -0.3, 0.3)),
      deviations: repeated(numbers(lengths.length * width, -0.3, 0.3)),
      precisions: numbers(width, 2, 30),
      trust: new Float32Array(copies * lengths.length).fill(7),
      errors: new Float32Array(copies * lengths.length),
    },
  };
}

async function mapArrays(arrays, change) {
  const changed = {};
  for (const [name, array] of Object.entries(arrays)) changed[name] = await change(array);
  return changed;
}

function upload(backend, scope, arrays) {
  return mapArrays(arrays, async (array) => scope.own(await uploadChunk(backend, 'float32', array)));
}

function drawRows(device, { factors, columns, rows, ...sides }, settings) {
  const backend = device.native('drawing');
  return withScope(backend, async (scope) => {
    const matrix = scope.own(await backend.uploadCsr(hostCsr(rows, columns)));
    const [fixed, drawn] = [
      await upload(backend, scope, sides.fixed),
      await upload(backend, scope, sides.drawn),
    ];
    await backend.drawRows({ ...SETTINGS, ...settings, matrix, factors, fixed, drawn });
    return mapArrays(drawn, (array) => backend.read(array));
  });
}

function referenceOf({ factors, rows, fixed, drawn }, row, trust) {
  const before = rowOf(drawn.table, factors + 1, row);
  const observations = rows[row].map(([column, value]) => {
    const line = rowOf(fixed.table, factors + 1, column);
    const target = (value - SETTINGS.mean) * SETTINGS.scale - line[factors];
    const weight = fixed.trust[column];
    return { y: line.with(factors, 1), target, weight, precision: SETTINGS.noisePrecision * trust * weight };
  });
  const priorMean = Array.from(before, (value, at) => value - drawn.deviations[row * (factors + 1) + at]);
  const squares = observations.reduce(
    (sum, one) => sum + one.weight * (one.target - dot(one.y, before)) ** 2,
    0,
  );
  return { before, priorMean, squares, ...posterior(priorMean, drawn.precisions, observations) };
}

describeOnDevices('Gibbs sampling', (device, { name }) => {
  if (name === 'webgpu')
    return it('is left to the CPU', () => assert.equal(device().native('drawing').name, 'cpu'));

  it('moves each row by its conditional mean, at any width and length', async () => {
    for (const factors of [1, 2, 3, 5, 15, 16, 17, 32, 63, 64, 127, 128]) {
      const lengths = [0, 1, 2, 3, 10, 11, 17, 32, 33, 64, 65, 0, 200, ...(factors === 5 ? [9000] : [])];
      const problem = rowProblem(factors, lengths);
      const found = await drawRows(device(), problem, { overshoot: MIRROR });
      lengths.forEach((length, row) => {
        const { before, priorMean, squares, mean } = referenceOf(problem, row, found.trust[row]);
        const [after, deviations] = [found.table, found.deviations].map((table) =>
          rowOf(table, factors + 1, row),
        );
        if (length === 0) return assert.deepEqual([after, found.trust[row]], [before, 7]);
        const error = relativeError(
          after.map((value, at) => (value + before[at]) / 2),
          mean,
        );
        assert.ok(error < 2e-3, `${error} with ${factors} factors and ${length} entries`);
        assert.ok(
          relativeError(
            after.map((value, at) => value - deviations[at]),
            priorMean,
          ) < 1e-5,
        );
        assert.ok(Math.abs(found.errors[row] / found.trust[row] - squares) < 1e-4 * (1 + squares));
      });
    }
  });

  it('draws a row with its conditional covariance, plainly and with an overshoot', async () => {
    for (const [factors, length, overshoot] of [
      [3, 1, 0],
      [3, 40, 0.6],
      [16, 7, 0.6],
      [16, 12, 0],
      [33, 20, 0],
      [33, 70, 0.6],
    ]) {
      const problem = rowProblem(factors, [length], 2000);
      const found = await drawRows(device(), problem, { overshoot, trustStrength: 1e12 });
      const { before, standardise } = referenceOf(problem, 0, 1);
      const start = standardise(before);
      const draws = problem.rows.map((_, row) =>
        standardise(rowOf(found.table, factors + 1, row)).map(
          (z, at) => (z + overshoot * start[at]) / Math.sqrt(1 - overshoot ** 2),
        ),
      );
      const distance = distanceFromStandard(draws);
      assert.ok(distance < CHANCE, `${distance} with ${factors} factors and ${length} entries`);
    }
  });

  it('draws a row’s trust from its gamma posterior', async () => {
    for (const length of [1, 30]) {
      const problem = rowProblem(2, [length], 8000);
      const { trust } = await drawRows(device(), problem);
      const shape = (SETTINGS.trustStrength + length) / 2;
      const rate =
        (SETTINGS.trustStrength + SETTINGS.noisePrecision * referenceOf(problem, 0, 1).squares) / 2;
      const moment = (power) =>
        trust.reduce((sum, one) => sum + ((one * rate - shape) / Math.sqrt(shape)) ** power, 0) /
        trust.length;
      assert.ok(Math.abs(moment(1)) < 0.04 && Math.abs(moment(2) - 1) < 0.08, `${moment(1)}, ${moment(2)}`);
      assert.ok(Math.abs(moment(3) - 2 / Math.sqrt(shape)) < 0.3);
    }
  });

  for (const isScaled of [false, true]) {
    it(`draws the effects of ${isScaled ? 'scaled' : 'valued'} features from their posterior`, () => {
      const backend = device().native('drawing');
      const [rowCount, count, width] = [600, 6, 37];
      const random = seeded(5);
      const numbers = (length, least) => Float32Array.from({ length }, () => least + random());
      const rows = randomRows(
        random,
        Array.from({ length: rowCount }, (_, row) => row % 5),
        count - 1,
        () => random() - 0.3,
      );
      const scales = { rows: numbers(rowCount, 0.1), features: numbers(count, 0.2) };
      const groups = Int32Array.from({ length: count }, (_, feature) => (isScaled ? 0 : feature % 2));
      const dense = rows.map((entries, row) => {
        const y = new Float64Array(count);
        for (const [at, value] of entries) y[at] = isScaled ? scales.rows[row] * scales.features[at] : value;
        return y;
      });
      const squares = new Float32Array(count).map((_, at) => dense.reduce((sum, y) => sum + y[at] ** 2, 0));
      const given = {
        effects: new Float32Array(count * width),
        deviations: numbers(rowCount * width, 0),
        precisions: numbers(width, 0.05),
        groupPrecisions: numbers(2 * width, 0.1).map((value) => 40 * value),
      };
      const posteriors = Array.from(given.precisions, (precision, column) =>
        posterior(
          new Float64Array(count),
          Array.from(groups, (group) => given.groupPrecisions[group * width + column]),
          dense.map((y, row) => ({ y, target: given.deviations[row * width + column], precision })),
        ),
      );

      return withScope(backend, async (scope) => {
        const byRow = scope.own(await backend.uploadCsr(hostCsr(rows, count)));
        const features = {
          byRow,
          byFeature: scope.own(await backend.transpose({ matrix: byRow })),
          ...(await upload(backend, scope, { squares })),
          ...(isScaled
            ? { scales: await upload(backend, scope, scales) }
            : { groups: scope.own(await uploadChunk(backend, 'int32', groups)) }),
        };
        const arrays = await upload(backend, scope, given);
        const draws = [];
        let columns;
        for (let seed = 1; seed <= 500; seed++) {
          await backend.drawEffects({ ...arrays, features, width, steps: count, overshoot: 0.4, seed });
          // Those between are too much alike.
          if (seed % 10 > 0) continue;
          const effects = await backend.read(arrays.effects);
          columns = posteriors.map((_, column) =>
            Array.from(groups, (_, at) => effects[at * width + column]),
          );
          draws.push(...posteriors.map(({ standardise }, column) => standardise(columns[column])));
        }
        assert.ok(distanceFromStandard(draws) < CHANCE, `${distanceFromStandard(draws)}`);
        const left = given.deviations.map(
          (value, at) => value - dot(dense[Math.floor(at / width)], columns[at % width]),
        );
        assert.ok(relativeError(await backend.read(arrays.deviations), left) < 1e-4);
      });
    });
  }

  it('refuses what it cannot draw', async () => {
    const problem = rowProblem(2, [3]);
    await assert.rejects(drawRows(device(), problem, { overshoot: 1 }), /overshoot/);
    await assert.rejects(drawRows(device(), problem, { trustStrength: 0 }), /strength/);
    await assert.rejects(drawRows(device(), { ...problem, factors: 3 }), /table/);
    await assert.rejects(drawRows(device(), rowProblem(129, [3])), /factors/);
  });
});
