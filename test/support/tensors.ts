import assert from 'node:assert/strict';
import { withScope } from '../../electron/common/backend/scope.ts';
import { uploadChunk } from '../../electron/common/backend/upload-chunk.ts';
import { seeded } from './seeded.ts';

export const HIGHEST = 3.4028234663852886e38;

/** Rows of these lengths. Their columns are random, so they come in any order and repeat. */
export function structureOf(lengths, columns, seed = 1) {
  const random = seeded(seed);
  const offsets = [0];
  for (const length of lengths) offsets.push(offsets.at(-1) + length);
  const indices = Array.from({ length: offsets.at(-1) }, () => Math.floor(random() * columns));
  const rowOf = lengths.flatMap((length, row) => Array(length).fill(row));
  return { rows: lengths.length, columns, entries: indices.length, offsets, indices, rowOf };
}

export const structures = {
  'mixed rows': structureOf([0, 1, 2, 0, 0, 31, 32, 33, 255, 256, 257, 700, 5, 0], 37),
  'short rows': structureOf(
    Array.from({ length: 300 }, (_, row) => row % 4),
    500,
  ),
  'no entries': structureOf([0, 0, 0], 4),
  'no rows': structureOf([], 3),
};

export const hugeRow = structureOf([3, 0, 150_000, 2], 5);

/** Gives `body` ways to put test data on the device, and releases it all afterwards. */
export function withTensors(backend, body, seed = 7) {
  const random = seeded(seed);
  return withScope(backend, (scope) => {
    const put = async (dtype, chunk) => scope.own(await uploadChunk(backend, dtype, chunk));
    const floats = (values) => values && put('float32', Float32Array.from(values));
    const ints = (values) => values && put('int32', Int32Array.from(values));
    const numbers = (length) => Float32Array.from({ length }, () => 2 * random() - 0.9);
    return body({
      scope,
      put,
      floats,
      ints,
      numbers,
      /** So few different values that most segments have a tie. */
      tied: (length) => Float32Array.from({ length }, () => Math.floor(4 * random()) - 2),
      matrix: async ({ columns, offsets, indices }, values) =>
        scope.own(
          await backend.assembleCsr({
            columns,
            offsets: await put('int64', BigInt64Array.from(offsets, BigInt)),
            indices: await ints(indices),
            values: await floats(values),
          }),
        ),
      /** `run(output)` must give `expected`, both over a result that holds other numbers and added to them. */
      async check(label, expected, run, tolerance) {
        const before = numbers(expected.length);
        for (const accumulate of [false, true]) {
          const result = await floats(before);
          await run({ result, accumulate });
          const wanted = accumulate ? Array.from(expected, (value, at) => value + before[at]) : expected;
          assertClose(await backend.read(result), wanted, `${label}, accumulate ${accumulate}`, tolerance);
        }
      },
    });
  });
}

/** The tolerance is relative, or absolute below 1. */
export function assertClose(actual, expected, label, tolerance = 2e-5) {
  assert.equal(actual.length, expected.length, label);
  for (let at = 0; at < expected.length; at++) {
    if (Math.abs(actual[at] - expected[at]) <= tolerance * Math.max(1, Math.abs(expected[at]))) continue;
    assert.fail(`${label}: ${actual[at]} at ${at}, where ${expected[at]} is right`);
  }
}

export function assertRefused(call, message) {
  return assert.rejects(call, (error) => error.code === 'input' && message.test(error.message), `${message}`);
}
