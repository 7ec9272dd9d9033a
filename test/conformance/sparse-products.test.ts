import assert from 'node:assert/strict';
import { afterAll, beforeAll, it } from 'vitest';
import { topProductsOnDevice } from '../../electron/analyses/recommenders/histories/top-products.ts';
import { MappedArray } from '../../electron/engine/devices/native/mapped-array.ts';
import { describeOnBackends } from '../support/backends.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';

const numbers = (count) => Array.from({ length: count }, (_, at) => at);

/** Small whole values make ties, and sums that cancel. Rows run from empty to nearly full. */
function randomDense(random, rows, columns, signed) {
  return numbers(rows).map(() => {
    const density = random() ** 4;
    return numbers(columns).map(() => (random() >= density ? 0 : signed ? Math.floor(5 * random()) - 2 : 1));
  });
}

const columnsOf = (row) => numbers(row.length).filter((column) => row[column]);

function sparse(dense, withValues) {
  const offsets = [0n];
  for (const row of dense) offsets.push(offsets.at(-1) + BigInt(columnsOf(row).length));
  return {
    rows: dense.length,
    columns: dense[0].length,
    offsets: MappedArray.from('int64', BigInt64Array.from(offsets)),
    indices: MappedArray.from('int32', Int32Array.from(dense.flatMap(columnsOf))),
    values: withValues
      ? MappedArray.from('float32', Float32Array.from(dense.flat().filter(Boolean)))
      : undefined,
  };
}

describeOnBackends('Sparse products', (backend) => {
  let sandbox, dataset;
  beforeAll(() => {
    sandbox = new Sandbox({ backend, threads: 3 });
    dataset = sandbox.addRatings([[0, 0]]);
  });
  afterAll(() => sandbox.close());

  it('keeps the largest entries of each row, and gives any entry, as the dense product does', () =>
    sandbox.withSession(dataset, async ({ views, backend: device }) => {
      for (const seed of numbers(16)) {
        const random = seeded(seed + 1);
        const [signed, byColumn, filtered, asCosines] = numbers(4).map((bit) => !!(seed & (1 << bit)));
        const [left, right] = [randomDense(random, 40, 25, signed), randomDense(random, 25, 40, signed)];
        const skipped = randomDense(random, 40, 40);
        const allowed = Uint8Array.from(numbers(40), () => random() < 0.7);
        const cosines = { norms: Float64Array.from(numbers(40), () => 1 + random()), shrink: 2 };
        const entry = (row, column) =>
          left[row].reduce((sum, value, at) => sum + value * right[at][column], 0);
        const rows = Int32Array.from(numbers(60), () => Math.floor(40 * random()));
        const product = {
          left: signed ? sparse(left, true) : left.map((row) => ({ items: Int32Array.from(columnsOf(row)) })),
          right: sparse(right, signed),
          rows,
        };
        const k = [1, 7, 50][seed % 3];
        const { items, scores } = views.topProducts({
          ...product,
          k,
          byColumn,
          ...(filtered && { allowed, skip: sparse(skipped) }),
          ...(asCosines && { cosines }),
        });
        rows.forEach((row, at) => {
          const divisor = (column) => (asCosines ? cosines.norms[row] * cosines.norms[column] + 2 : 1);
          const best = numbers(40)
            .filter((column) => !filtered || (allowed[column] && !skipped[row][column]))
            .filter((column) => entry(row, column) !== 0 && !(asCosines && column === row))
            .map((column) => [column, Math.fround(entry(row, column) / divisor(column))])
            .sort((a, b) => b[1] - a[1])
            .slice(0, k);
          if (byColumn) best.sort((a, b) => a[0] - b[0]);
          assert.deepEqual(
            numbers(k).map((place) => [items[at * k + place], scores[at * k + place]]),
            numbers(k).map((place) => best[place] ?? [-1, 0]),
          );
        });

        rows[0] = -1;
        const columns = Int32Array.from(rows, () => Math.floor(41 * random()) - 1);
        assert.deepEqual(
          [...views.productEntries({ ...product, columns })],
          Array.from(rows, (row, at) => (row < 0 || columns[at] < 0 ? 0 : entry(row, columns[at]))),
        );
      }
      assert.deepEqual(
        [...(device.hostSteps ?? [])],
        device.name === 'cpu' ? [] : ['multiplying sparse matrices'],
      );
    }));

  it('keeps the same entries from whole rows on the device', () =>
    sandbox.withSession(dataset, async ({ views, backend: device }) => {
      for (const seed of numbers(16)) {
        const random = seeded(seed + 1);
        const [signed, byColumn, filtered, asCosines] = numbers(4).map((bit) => !!(seed & (1 << bit)));
        const request = {
          left: sparse(randomDense(random, 150, 25, signed), signed),
          right: sparse(randomDense(random, 25, 150, signed), signed),
          rows: Int32Array.from(numbers(150)).reverse(),
          k: 1 + seed,
          byColumn,
          ...(filtered && {
            skip: sparse(randomDense(random, 150, 150)),
            allowed: Uint8Array.from(numbers(150), () => random() < 0.7),
            scales: Float32Array.from(numbers(150), (at) => 2 ** (at % 3)),
          }),
          ...(asCosines && {
            cosines: { norms: Float64Array.from(numbers(150), (at) => 1 + (at % 4)), shrink: 2 },
          }),
        };
        const { items, scores } = views.topProducts(request);
        const kept = (lists) => [...lists.scores].filter((_, at) => lists.items[at] >= 0);
        for await (const page of topProductsOnDevice(device, request))
          assert.deepEqual([page.items, kept(page)], [items, kept({ items, scores })]);
      }
    }));

  it('keeps the largest of a few entries among very many columns', () =>
    sandbox.withSession(dataset, async ({ views }) => {
      const places = numbers(100).map((at) => 1999 * at);
      const right = {
        ...sparse([places.map((_, at) => at + 1)], true),
        columns: 200_000,
        indices: MappedArray.from('int32', Int32Array.from(places)),
      };
      const { items } = views.topProducts({
        left: [{ items: Int32Array.of(0) }],
        right,
        rows: Int32Array.of(0),
        k: 3,
      });
      assert.deepEqual([...items], places.slice(-3).reverse());
    }));

  it('keeps a few of very many entries', () =>
    sandbox.withSession(dataset, async ({ views }) => {
      const right = sparse([numbers(1000).map((column) => 1 + ((column * 37) % 500))], true);
      const { items } = views.topProducts({
        left: [{ items: Int32Array.of(0) }],
        right,
        rows: Int32Array.of(0),
        k: 3,
      });
      assert.deepEqual([...items], [27, 527, 54]);
    }));

  it('refuses matrices that do not fit, and rows that are not there', () =>
    sandbox.withSession(dataset, async ({ views }) => {
      const [wide, square] = [sparse([[1, 1]]), sparse([[1]])];
      const top = (request) => () =>
        views.topProducts({ left: square, right: wide, rows: Int32Array.of(0), k: 1, ...request });
      assert.throws(top({ left: wide }), /do not fit/);
      assert.throws(top({ rows: Int32Array.of(1) }), /no such row/);
      assert.throws(top({ skip: square }), /shape of the product/);
      assert.throws(top({ allowed: Uint8Array.of(1) }), /needs a flag/);
      assert.throws(top({ cosines: { norms: Float64Array.of(1, 1), shrink: 0 } }), /square product/);
    }));
});
