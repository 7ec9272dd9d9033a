// Whatever has one value for each vertex of a graph, and the kinds of it that an analysis can declare.
import type { ColumnInfo } from '../conditions/columns.ts';

export interface GraphVertex {
  /** Stands for the vertex in later questions about the same dataset. It is not for showing. */
  code: number;
  id: string;
  /** Its display name, or else its id. */
  name: string;
  label?: string;
}

export type ColumnSource =
  | { type: 'degree' | 'total'; of: 'all' | 'in' | 'out' }
  | { type: 'attribute'; attribute: string }
  /** Row `place` of a run's array, which has a column for each vertex. */
  | { type: 'array'; array: string; dtype: 'int32' | 'float32' | 'float64'; place: number }
  /** A run's array of codes of an attribute's labels. */
  | { type: 'labels'; array: string; attribute: string }
  /** A run's array of counts of any size, each in as many 64-bit words as the largest needs. */
  | { type: 'wide-counts'; array: string };

export interface VertexColumnInfo extends ColumnInfo {
  /** The run's table is in falling order of this column. */
  ranks?: boolean;
  /** It is one coordinate of a position. */
  axis?: 'x' | 'y';
  source: ColumnSource;
}

export type VertexOutput = Omit<VertexColumnInfo, 'fullTitle' | 'runId'>;

type Stored = Extract<ColumnSource, { type: 'array' }>['dtype'];

/** An amount, in row `place` of the run's array of that name. */
export function scoreOutput(array: string, title: string, dtype: Stored, place = 0): VertexOutput {
  const type = dtype === 'int32' ? 'integer' : 'number';
  return {
    key: `${array}-${place}`,
    title,
    type,
    categorical: false,
    source: { type: 'array', array, dtype, place },
  };
}

/** The number of each vertex's group, in an int32 array. */
export function partitionOutput(array: string, title: string): VertexOutput {
  return { ...scoreOutput(array, title, 'int32'), categorical: true };
}

/** A place in the plane, with y upwards, in the two rows of a float32 array. */
export function positionOutputs(array: string): VertexOutput[] {
  return (['x', 'y'] as const).map((axis, place) => ({
    ...scoreOutput(array, axis, 'float32', place),
    axis,
    minor: true,
  }));
}

/** One of an attribute's values, as its code in an int32 array, or −1 for none. */
export function labelOutput(array: string, title: string, attribute: string): VertexOutput {
  return { key: array, title, type: 'text', categorical: true, source: { type: 'labels', array, attribute } };
}
