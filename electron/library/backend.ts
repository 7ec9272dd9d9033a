import { chunkTypes, newChunk, type Chunk, type DType } from '../common/arrays.ts';
import type { Backend as Operations } from '../common/backend/backend.ts';
import type { DeviceArray } from '../common/backend/handles.ts';
import { withScope } from '../common/backend/scope.ts';
import { uploadChunk } from '../common/backend/upload-chunk.ts';
import { InputError } from '../common/errors.ts';
import { asWeftError } from './checks.ts';
import type { Backend } from './types.ts';

const IMMEDIATE = ['release', 'watch', 'close'];
/** What some backends carry for the engine's own use. They trust their arguments. */
const INTERNAL = ['scale', 'hostSteps', 'native', 'withoutWaiting', 'facts', 'adoptCsr', 'adoptRankedGraph'];

/** A typed array would wrap or round what it cannot hold, and an index would then name the wrong thing. */
function chunkOf<T extends DType>(dtype: T, values: ArrayLike<number | bigint>): Chunk<T> {
  if (!Object.hasOwn(chunkTypes, dtype)) throw new InputError(`There is no type "${String(dtype)}".`);
  if (!Array.isArray(values) && !ArrayBuffer.isView(values))
    throw new InputError('The values must be an array.');
  if (values instanceof chunkTypes[dtype]) return values as Chunk<T>;
  const chunk = newChunk(dtype, values.length);
  const cells = chunk as Record<number, number | bigint>;
  const [isFloat, isWide] = [dtype.startsWith('float'), dtype.endsWith('int64')];
  for (let at = 0; at < chunk.length; at++) {
    const value = values[at]!;
    const isNumber =
      typeof value === 'bigint' || (isFloat ? typeof value === 'number' : Number.isInteger(value));
    if (isNumber) cells[at] = isWide ? BigInt(value) : Number(value);
    if (!isNumber || (!isFloat && (cells[at]! < value || cells[at]! > value)))
      throw new InputError(`An array of ${dtype} cannot hold ${String(value)}, which is at position ${at}.`);
  }
  return chunk;
}

function withContents(operations: Operations): Backend {
  const array = async <T extends DType>(
    dtype: T,
    values: ArrayLike<number | bigint>,
  ): Promise<DeviceArray<T>> => uploadChunk(operations, dtype, chunkOf(dtype, values));
  return {
    ...operations,
    array,
    matrix: ({ columns, offsets, indices, values }) =>
      withScope(operations, async (scope) =>
        operations.assembleCsr({
          columns,
          offsets: scope.own(await array('int64', offsets)),
          indices: scope.own(await array('int32', indices)),
          values: values === undefined ? undefined : scope.own(await array('float32', values)),
        }),
      ),
  };
}

/**
 * Makes a backend safe in any hands. Every error is a WeftError, and a callback cannot use the backend while native
 * code is inside an operation, where a release would free memory that is being read.
 */
export function publicBackend(operations: Operations): Backend {
  let [isInside, isClosed] = [false, false];
  function guarded(name: string, operation: (...values: unknown[]) => unknown): typeof operation {
    const enter = (...values: unknown[]): unknown => {
      if (isInside) throw new InputError(`\`${name}\` cannot be called from inside another operation.`);
      if (isClosed && IMMEDIATE.includes(name)) return undefined;
      if (isClosed) throw new InputError('The backend is closed.');
      [isInside, isClosed] = [true, name === 'close'];
      try {
        return operation(...values);
      } catch (error) {
        throw asWeftError(name, error);
      } finally {
        isInside = false;
      }
    };
    if (IMMEDIATE.includes(name)) return enter;
    return async (...values) =>
      Promise.resolve(enter(...values)).catch((error: unknown) => {
        throw asWeftError(name, error);
      });
  }
  const members = Object.entries(withContents(operations))
    .filter(([name]) => !INTERNAL.includes(name))
    .map(([name, member]) => [name, typeof member === 'function' ? guarded(name, member) : member]);
  return Object.fromEntries(members) as Backend;
}
