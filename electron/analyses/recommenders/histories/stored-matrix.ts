// Arrays and sparse matrices among a run's own.
import { chunksOf, type Chunk, type DType, type HostArray, type HostCsr } from '../../../common/arrays.ts';
import type { ArrayStore } from '../../analysis.ts';

/** The arrays are NAME-offsets, NAME-items and, for a matrix with values, NAME-VALUES. */
export interface MatrixName {
  name: string;
  values?: string;
}

export function saveChunk<T extends DType>(
  arrays: ArrayStore,
  name: string,
  dtype: T,
  chunk: Chunk<T>,
): void {
  arrays.create(name, dtype, [chunk.length]).write(0, chunk);
}

export function createMatrix(
  arrays: ArrayStore,
  { name, values }: MatrixName,
  { rows, columns, entries }: Pick<HostCsr, 'rows' | 'columns' | 'entries'>,
): HostCsr {
  return {
    rows,
    columns,
    entries,
    offsets: arrays.create(`${name}-offsets`, 'int64', [rows + 1]),
    indices: arrays.create(`${name}-items`, 'int32', [entries]),
    values: values ? arrays.create(`${name}-${values}`, 'float32', [entries]) : undefined,
  };
}

export function saveMatrix(arrays: ArrayStore, name: MatrixName, source: HostCsr): void {
  const target = createMatrix(arrays, source.values ? name : { name: name.name }, source);
  for (const part of ['offsets', 'indices', 'values'] as const) {
    const [from, to]: (HostArray | undefined)[] = [source[part], target[part]];
    if (from) for (const [chunk, start] of chunksOf(from)) to!.write(start, chunk);
  }
}

export function openMatrix(arrays: ArrayStore, { name, values }: MatrixName, columns: number): HostCsr {
  const [offsets, indices] = [arrays.open(`${name}-offsets`, 'int64'), arrays.open(`${name}-items`, 'int32')];
  return {
    rows: offsets.length - 1,
    columns,
    entries: indices.length,
    offsets,
    indices,
    values: arrays.has(`${name}-${values}`) ? arrays.open(`${name}-${values}`, 'float32') : undefined,
  };
}
