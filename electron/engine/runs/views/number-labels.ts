import type { Labels } from '../../../analyses/mining/views.ts';
import { chunksOf, type HostArray } from '../../../common/arrays.ts';
import type { Scope } from '../../../common/backend/scope.ts';
import { InputError } from '../../../common/errors.ts';
import { MappedArray } from '../../devices/native/mapped-array.ts';

const MOST_LABELS = 10_000_000;

/** Makes a label of each distinct value. `2`, `2.0` and `02` all name the same one. */
export function labelsOfNumbers(name: string, values: HostArray<'float64'>, scope: Scope): Labels {
  const known = new Map<number, number>();
  const encode = (value: number): number => {
    if (Number.isNaN(value)) return -1;
    if (!known.has(value)) known.set(value, known.size);
    return known.get(value)!;
  };
  const codes = scope.own(MappedArray.allocate('int32', values.length));
  for (const [chunk, start] of chunksOf(values)) {
    codes.write(start, Int32Array.from(chunk, encode));
    if (known.size > MOST_LABELS)
      throw new InputError(`"${name}" has too many distinct values to be a label.`);
  }
  const distinct = [...known.keys()];
  return {
    codes,
    texts: {
      length: distinct.length,
      get: (code) => String(distinct[code]),
      slice: (start = 0, count = distinct.length) => distinct.slice(start, start + count).map(String),
      codeOf: (text) => (text.trim() === '' ? -1 : (known.get(Number(text)) ?? -1)),
    },
  };
}
