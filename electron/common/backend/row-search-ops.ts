import type { HostArray } from '../arrays.ts';
import type { DeviceArray, Resource } from './handles.ts';

/** A pattern's vertex i is the slot i, and its edge i the slot `MOST_VERTICES + i`. */
export const MOST_VERTICES = 8;
export const MOST_EDGES = 16;

/** A dataset's rows. Their self-loops take no part. */
export interface TimedRows {
  vertices: number;
  from: HostArray<'int32'>;
  to: HostArray<'int32'>;
  times?: HostArray<'float64'>;
  /** 0 for each row to leave out. */
  kept?: Uint8Array;
}

export interface RowEdge {
  from: number;
  to: number;
  directed: boolean;
  /** 0 for each row that may not stand for it. */
  allowed?: Uint8Array;
}

export const BELOW = 1;
export const EQUAL = 2;
export const ABOVE = 4;

/** Of left with `factor` × right. Without values, the codes that the slots hold are compared. NaN passes nothing. */
export interface SlotComparison {
  left: number;
  right: number;
  leftValues?: Float64Array;
  rightValues?: Float64Array;
  factor: number;
  /** The sum of those of BELOW, EQUAL and ABOVE that pass. */
  outcomes: number;
}

export interface RowQuery {
  vertices: { allowed?: Uint8Array }[];
  /** They connect the vertices. */
  edges: RowEdge[];
  /** Edges that must be absent, at any time. */
  bans: RowEdge[];
  comparisons: SlotComparison[];
  /** Permutations of all the slots. A match is dropped if one of them turns it into a lesser match. */
  rivals: Int32Array;
  inOrder: boolean;
  within?: number;
  /**
   * Which of the rows that join the same two vertices an edge may take: any, the first, or (but for the first edge of
   * a ring in order, with no tests) the first after that of the edge before it.
   */
  parallels: 'each' | 'first' | 'earliest';
  /** A vertex that every match contains. */
  anchor?: number;
}

export interface FanSearch extends TimedRows {
  kind: 'fan-in' | 'fan-out' | 'scatter-gather';
  within: number;
  atLeast: number;
  onProgress(fraction: number): void;
}

export interface RowSearchOps {
  /** Each vertex's rows in order of time, for a query that has directed `arcs`, undirected `edges`, or both. */
  listRows(rows: TimedRows & { arcs: boolean; edges: boolean }): Promise<Resource>;
  /** An `ordered` search uses one thread, and lists in an order that depends only on the rows and the query. */
  startRowSearch(query: RowQuery & { timelines: Resource; ordered: boolean }): Promise<Resource>;
  /** Counts for about this long, or lists until `matches` is full. Each match is its vertices and then its rows. */
  advanceRowSearch(fields: {
    search: Resource;
    milliseconds: number;
    matches?: DeviceArray<'int32'>;
  }): Promise<{ found: number; fraction: number; finished: boolean }>;
  /**
   * On the host. For each group: its source and its sink (−1 if it has none), how many members and rows its fullest
   * window has, and those rows.
   */
  findFans(search: FanSearch): Promise<Int32Array>;
}
