import assert from 'node:assert/strict';
import fc from 'fast-check';
import { it } from 'vitest';
import { withScope } from '../../electron/common/backend/scope.ts';
import { uploadChunk } from '../../electron/common/backend/upload-chunk.ts';
import { describeOnDevices, isSoftware } from '../support/backends.ts';
import { dot, gramOf, hostCsr, randomRows, relativeError, rowOf } from '../support/references/als.ts';
import { seeded } from '../support/seeded.ts';

const shapes = fc.record({
  seed: fc.nat(),
  users: fc.integer({ min: 1, max: 140 }),
  items: fc.integer({ min: 1, max: 200 }),
  factors: fc.oneof(fc.integer({ min: 0, max: 40 }), fc.constantFrom(64, 100, 131)),
  biases: fc.boolean(),
});

/** Small whole numbers make every score exact, and many of them equal. */
function forEachModel(backend, body) {
  const property = fc.asyncProperty(shapes, ({ seed, users, items, factors, biases }) =>
    withScope(backend, async (scope) => {
      const random = seeded(seed);
      const upload = async (dtype, chunk) => scope.own(await uploadChunk(backend, dtype, chunk));
      const numbers = (length) => Float32Array.from({ length }, () => Math.floor(random() * 5) - 2);
      const [x, y, userBiases, itemBiases] = [users * factors, items * factors, users, items].map(numbers);
      const side = async (rows, table, bias) => ({
        rows,
        factors: await upload('float32', table),
        biases: biases ? await upload('float32', bias) : undefined,
      });
      const model = {
        factors,
        mean: 3,
        users: await side(users, x, userBiases),
        items: await side(items, y, itemBiases),
      };
      const predict = (user, item) => {
        const product =
          user >= 0 && item >= 0 ? dot(rowOf(x, factors, user), rowOf(y, factors, item)) : undefined;
        return biases
          ? 3 + (userBiases[user] ?? 0) + (itemBiases[item] ?? 0) + (product ?? 0)
          : (product ?? 3);
      };
      const lengths = Array.from({ length: users }, () => Math.floor(random() ** 3 * (items + 1)));
      const rows = randomRows(random, lengths, items, () => Math.floor(random() * 10) / 2);
      const matrix = scope.own(await backend.uploadCsr(hostCsr(rows, items)));
      await body({ random, upload, scope, model, predict, rows, matrix, users, items });
    }),
  );
  return fc.assert(property, { seed: 1, numRuns: 30, endOnFailure: true });
}

function declareTests(device) {
  it('transpose keeps every entry, with sorted columns', () =>
    forEachModel(device(), async ({ scope, rows, matrix, items }) => {
      const columns = Array.from({ length: items }, () => []);
      rows.forEach((row, user) => row.forEach(([item, value]) => columns[item].push([user, value])));
      const expected = hostCsr(columns, rows.length);
      const found = scope.own(await device().transpose({ matrix }));
      assert.deepEqual([found.rows, found.columns], [items, rows.length]);
      for (const part of ['offsets', 'indices', 'values'])
        assert.deepEqual(await device().read(found[part]), expected[part].read());
    }));

  it('predictionErrors scores known and unknown ids', () =>
    forEachModel(device(), async ({ random, upload, model, predict, rows, matrix, users, items }) => {
      const mapOf = (length) =>
        Int32Array.from({ length }, () => (random() < 0.2 ? -1 : Math.floor(random() * length)));
      const [userMap, itemMap] = [users, items].map(mapOf);
      const cells = rows.flatMap((row, at) =>
        row.map(([column, value]) => ({ value, p: predict(userMap[at], itemMap[column]) })),
      );
      const sum = (term) => cells.reduce((total, cell) => total + term(cell), 0);
      const predictions = await upload('float32', new Float32Array(cells.length).fill(NaN));
      const request = {
        matrix,
        model,
        userMap: await upload('int32', userMap),
        itemMap: await upload('int32', itemMap),
      };

      assert.deepEqual(await device().predictionErrors({ ...request, predictions }), {
        squared: sum(({ value, p }) => (value - p) ** 2),
        absolute: sum(({ value, p }) => Math.abs(value - p)),
      });
      assert.ok((await device().read(predictions)).every((p, at) => p === cells[at].p));
      const { squared } = await device().predictionErrors({ ...request, implicit: true });
      assert.equal(
        squared,
        sum(({ value, p }) => (1 + value) * (1 - p) ** 2 - p * p),
      );
    }));

  it('topItems lists the best allowed unseen items, the first among equals', () =>
    forEachModel(device(), async ({ random, upload, model, predict, rows, matrix, users, items }) => {
      const k = 1 + Math.floor(random() ** 2 * 100);
      const allowed = Uint8Array.from({ length: items }, () => Number(random() < 0.8));
      const asked = Int32Array.from({ length: users }, () => Math.floor(random() * users));
      const found = await device().topItems({
        model,
        users: asked,
        k,
        skip: matrix,
        allowed: await upload('uint8', allowed),
      });
      asked.forEach((user, at) => {
        const seen = new Set(rows[user].map(([item]) => item));
        const scores = Array.from(allowed, (_, item) => predict(user, item));
        const best = [...allowed.keys()]
          .filter((item) => allowed[item] && !seen.has(item))
          .sort((a, b) => scores[b] - scores[a])
          .slice(0, k);
        assert.deepEqual([...rowOf(found.items, k, at)], [...best, ...Array(k - best.length).fill(-1)]);
        assert.ok(best.every((item, rank) => found.scores[at * k + rank] === scores[item]));
      });
      await assert.rejects(device().topItems({ model, users: Int32Array.of(users), k }), /out of range/);
    }));
}

describeOnDevices('factor-model operations', declareTests, { smallBinding: 16384 });

describeOnDevices('topItems on a long-tailed catalogue', (device, { name }) => {
  const [users, items, k] = isSoftware(name) ? [140, 300, 10] : [200, 3000, 10];

  it('gives a user whose factors have vanished a whole list, and the others their own', async () => {
    const found = await withScope(device(), async (scope) => {
      const side = async (values) => ({
        rows: values.length,
        factors: scope.own(await uploadChunk(device(), 'float32', values)),
      });
      const table = Float32Array.from({ length: items }, (_, item) => (item % 2 ? item : -item) / items);
      const model = {
        factors: 1,
        mean: 0,
        users: await side(Float32Array.of(1e-38, 1)),
        items: await side(table),
      };
      return device().topItems({ model, users: Int32Array.of(0, 1), k });
    });
    assert.equal(new Set(found.items.subarray(0, k).filter((item) => item >= 0)).size, k);
    assert.deepEqual(
      [...found.items.subarray(k)],
      Array.from({ length: k }, (_, at) => items - 1 - 2 * at),
    );
  });

  it('lists what float32 would, at any scale, with ties, zeros and scores too close for float16', async () => {
    for (const [factors, biased, unit] of [
      [0, true, 1],
      [3, false, 1],
      [33, true, 1],
      [64, false, 2 ** -60],
      [150, false, 2 ** 40],
      [20, false, 2 ** -100],
    ]) {
      const random = seeded(factors + 1);
      // Whole numbers, so that every sum is exact whatever its order.
      const draw = (size) => Math.round(size * (2 * random() - 1));
      const x = Float32Array.from({ length: users * factors }, (_, at) => (at < 2 * factors ? 0 : draw(9)));
      const y = new Float32Array(items * factors);
      for (let item = 0; item < items; item++) {
        const size = 5000 * random() ** 8;
        const twin = item > 0 && random() < 0.3 ? Math.floor(random() * item) : -1;
        for (let at = 0; at < factors; at++)
          y[item * factors + at] = twin < 0 ? draw(size) : y[twin * factors + at] + (at === 0 ? draw(1) : 0);
      }
      const biases = Float32Array.from({ length: items }, () => (biased ? draw(300) : 0));
      const found = await withScope(device(), async (scope) => {
        const upload = async (values) => scope.own(await uploadChunk(device(), 'float32', values));
        const side = async (rows, table, offsets) => ({
          rows,
          factors: await upload(table.map((value) => value * unit)),
          biases: biased ? await upload(offsets) : undefined,
        });
        const model = {
          factors,
          mean: 0,
          users: await side(users, x, new Float32Array(users)),
          items: await side(items, y, biases),
        };
        return device().topItems({ model, users: Int32Array.from({ length: users }, (_, user) => user), k });
      });
      for (let user = 0; user < users; user++) {
        const scores = Array.from(biases, (bias, item) =>
          Math.fround((bias + dot(rowOf(x, factors, user), rowOf(y, factors, item))) * unit * unit),
        );
        const best = [...scores.keys()].sort((a, b) => scores[b] - scores[a]).slice(0, k);
        assert.deepEqual([...rowOf(found.items, k, user)], best, `f=${factors}, user ${user}`);
        assert.ok(best.every((item, rank) => found.scores[user * k + rank] === scores[item]));
      }
    }
  });
});

describeOnDevices('gram', (device) => {
  it('multiplies a table by itself', () =>
    withScope(device(), async (scope) => {
      const random = seeded(3);
      for (const [rows, factors] of [
        [0, 3],
        [1, 1],
        [70, 5],
        [9000, 33],
        [300, 64],
        [200, 130],
        [40, 512],
      ]) {
        const values = Float32Array.from({ length: rows * factors }, () => random() - 0.5);
        const table = scope.own(await uploadChunk(device(), 'float32', values));
        const result = scope.own(
          await uploadChunk(device(), 'float32', new Float32Array(factors ** 2).fill(NaN)),
        );
        await device().gram({ table, factors, result });
        assert.ok(relativeError(await device().read(result), gramOf(values, factors)) < 1e-5);
      }
    }));
});
