// Damages each argument of each operation in turn. A crash ends the test's process, and so fails it.
import assert from 'node:assert/strict';
import { afterAll, beforeAll, it } from 'vitest';
import { withScope } from '../../electron/common/backend/scope.ts';
import { MappedArray } from '../../electron/engine/devices/native/mapped-array.ts';
import { publicBackend } from '../../electron/library/backend.ts';
import { WeftError } from '../../electron/common/errors.ts';
import { openBackend } from '../../electron/engine/devices/backends.ts';
import { describeOnBackends } from '../support/backends.ts';
import { operationExamples } from '../support/operation-examples.ts';
import { seeded } from '../support/seeded.ts';

const WITHOUT_ARGUMENTS = ['memoryUse', 'release', 'watch', 'close'];
const MOST_BYTES_OF_A_REFUSAL = 256 << 20;
/** Their values are places in something else. */
const INDEX_ARRAYS = [
  'indices',
  'offsets',
  'rowMap',
  'columnMap',
  'userMap',
  'itemMap',
  'users',
  'nodes',
  'seeds',
  'types',
  'leaveOut',
];
/** Any length, or any type, makes a valid call. */
const ANY_LENGTH = /^(upload|read|write|uploadCsr|copyBlock)|\.(known|seeds|leaveOut|offsets|tallies)$/;
const ANY_TYPE = /^(upload|read|convert)\./;

/** A plan's numbers are made whole before they are checked, and a side's rows follow from the matrix. */
const UNREAD = /\.plan\.|^solveRows.*rows$/;
/** A graph on the host is read through its arrays. */
const ON_HOST = /^rankGraph\./;

const isHandle = (value) => value?.handle !== undefined;
const isTree = (value) =>
  typeof value === 'object' && value !== null && !isHandle(value) && !ArrayBuffer.isView(value);

async function settled(tree) {
  const value = await tree;
  if (!isTree(value)) return value;
  const entries = await Promise.all(
    Object.entries(value).map(async ([key, part]) => [key, await settled(part)]),
  );
  return Array.isArray(value) ? entries.map(([, part]) => part) : Object.fromEntries(entries);
}

function pathsOf(tree) {
  return Object.entries(tree).flatMap(([key, part]) => [
    [key],
    ...(isTree(part) ? pathsOf(part).map((rest) => [key, ...rest]) : []),
  ]);
}

function replaced(tree, [key, ...rest], value) {
  return Object.assign(Array.isArray(tree) ? [...tree] : { ...tree }, {
    [key]: rest.length > 0 ? replaced(tree[key], rest, value) : value,
  });
}

/** Each is [what it is, the value, whether it must be refused]. The others may be, and must do no harm. */
async function damagesOf(backend, scope, label, value, random) {
  const own = async (made) => scope.own(await made);
  const name = label.split('.').at(-1);
  const lenient = [undefined, null, true, {}, []].map((odd) => [JSON.stringify(odd), odd, false]);
  if (typeof value === 'string')
    return [...lenient, ['another word', 'nonsense', true], ['a number', 1, true]];
  if (typeof value === 'number') {
    const extremes = [
      -1,
      0,
      0.5,
      value + 1,
      // As a size, this can be allocated on any machine, where the larger ones may run out of memory first.
      2 ** 24,
      2 ** 31 - 2,
      2 ** 31,
      2 ** 32 + value,
      2 ** 53,
      -(2 ** 31),
      Infinity,
      NaN,
    ];
    return [
      ...lenient,
      ['text', 'many', !UNREAD.test(label)],
      ...extremes.map((extreme) => [extreme, extreme, false]),
    ];
  }
  if (ArrayBuffer.isView(value)) {
    const far = ['far values', value.map(() => 2 ** 30), INDEX_ARRAYS.includes(name)];
    return [
      ...lenient,
      far,
      ['another type', new Uint16Array(value.length), true],
      ['longer', new value.constructor(99), false],
    ];
  }
  if (!isHandle(value)) return [...lenient, ['a number', 7, false]];

  const released = await backend.allocate(value.dtype ?? 'float32', value.length ?? 1);
  backend.release(released);
  const otherKind = value.dtype
    ? backend.matrix({ columns: 1, offsets: [0], indices: [] })
    : backend.allocate('int32', 1);
  const common = [
    ...lenient,
    ['a released handle', { ...value, handle: released.handle }, !ON_HOST.test(label)],
    ['a false handle', { ...value, handle: {} }, !ON_HOST.test(label)],
    ['another kind of handle', await own(otherKind), true],
  ];
  if (!value.dtype) {
    const shapes = [
      { columns: 0, offsets: [0], indices: [] },
      { columns: 900, offsets: [0, 1, 2, 3, 4, 4], indices: [899, 1, 2, 3] },
      { columns: 5, offsets: [0, 9, 9, 12, 12, 12], indices: [4, 4, 0, 4, 3, 3, 1, 0, 0, 2, 2, 2] },
    ];
    for (const shape of shapes)
      common.push([`${shape.columns} columns`, await own(backend.matrix(shape)), false]);
    return common;
  }

  const make = (dtype, length) =>
    own(value instanceof MappedArray ? MappedArray.allocate(dtype, length) : backend.allocate(dtype, length));
  const filled = (fill) => own(backend.array(value.dtype, Array.from({ length: value.length }, fill)));
  const isInteger = value.dtype.includes('int');
  const most = value.dtype === 'uint8' ? 255 : 2 ** 31 - 1;
  return [
    ...common,
    [
      'another type',
      await make(value.dtype === 'float32' ? 'int32' : 'float32', value.length),
      !ANY_TYPE.test(label),
    ],
    ['shorter', await make(value.dtype, value.length - 1), !ANY_LENGTH.test(label)],
    ['longer', await make(value.dtype, value.length + 1), !ANY_LENGTH.test(label)],
    ['empty', await make(value.dtype, 0), false],
    ['shorter than it claims', { ...(await make(value.dtype, 1)), length: value.length }, false],
    ['far values', await filled(() => (isInteger ? most : NaN)), INDEX_ARRAYS.includes(name)],
    [
      'random values',
      await filled(() => Math.floor(random() * 12) - (value.dtype.startsWith('u') ? 0 : 3)),
      false,
    ],
  ];
}

describeOnBackends('damaged arguments', (name) => {
  let backend;
  beforeAll(async () => {
    backend = publicBackend((await openBackend({ backend: name })).backend);
  });
  afterAll(() => backend.close());

  /** The error that the call ends in. A backend that sends its commands in batches tells of it at the next answer. */
  async function attempt(operation, values) {
    try {
      const made = await backend[operation](...values);
      if (operation === 'startSearch') await backend.advanceSearch({ search: made, milliseconds: 1 });
      if (operation === 'rankGraph') await backend.countTriangles({ graph: made, onProgress() {} });
      for (const part of isTree(made) ? Object.values(made) : [made])
        if (isHandle(part)) backend.release(part);
      made?.release?.();
      await backend.memoryUse();
      return undefined;
    } catch (error) {
      return error;
    }
  }

  it('are tried on every operation', () => {
    const operations = Object.keys(backend).filter(
      (key) => typeof backend[key] === 'function' && !WITHOUT_ARGUMENTS.includes(key),
    );
    assert.deepEqual(Object.keys(operationExamples()).sort(), operations.sort());
  });

  for (const operation of Object.keys(operationExamples())) {
    it(`do no harm to ${operation}`, () =>
      withScope(backend, async (scope) => {
        // Lets the runner print the last result, which a crash would otherwise take with it.
        await new Promise((resolve) => setTimeout(resolve, 5));
        const random = seeded(operation.length);
        const example = () => settled(operationExamples(backend, scope)[operation]());
        const valid = await example();
        const faults = [];
        const all = [];
        const check = async (what, values, mustFail) => {
          const error = await attempt(operation, values);
          const isRefusal = error instanceof WeftError && ['input', 'out-of-memory'].includes(error.code);
          if (error ? !isRefusal : mustFail)
            faults.push(`${what}: ${error ? `${error.code}, ${error.message}` : 'accepted'}`);
          const { peakBytes } = await backend.memoryUse();
          if (error?.code === 'input' && peakBytes > MOST_BYTES_OF_A_REFUSAL)
            faults.push(`${what}: refused only after taking ${peakBytes} bytes`);
        };
        assert.ifError(await attempt(operation, valid));
        const parts = pathsOf(valid).map((path) => [path, path.reduce((tree, key) => tree[key], valid)]);
        const arrays = parts
          .flatMap(([, part]) => (part?.dtype ? part : (part?.indices ?? [])))
          .filter(isHandle);
        for (const [path, value] of parts.filter(([, part]) => part !== undefined)) {
          const label = [operation, ...path].join('.');
          const twins = arrays.filter(
            (other) => other !== value && other.dtype === value.dtype && other.length === value.length,
          );
          const damages = await damagesOf(backend, scope, label, value, random);
          for (const [what, damaged, mustFail] of [
            ...damages,
            ...twins.map((twin) => ['another argument', twin, false]),
          ]) {
            await check(`${label} as ${what}`, replaced(valid, path, damaged), mustFail);
            if (!isTree(value) && !mustFail) all.push([path, damaged, `${label} as ${what}`]);
          }
        }
        // Two faults can hide each other from a check: a width of 0 and an empty array, say.
        for (let trial = 0; trial < 200; trial++) {
          const chosen = [0, 1, 2].map(() => all[Math.floor(random() * all.length)]);
          const values = chosen.reduce((tree, [path, damaged]) => replaced(tree, path, damaged), valid);
          await check(chosen.map(([, , what]) => what).join(' and '), values, false);
        }
        assert.deepEqual(faults.slice(0, 12), []);
        assert.ifError(await attempt(operation, await example()));
      }));
  }
});
