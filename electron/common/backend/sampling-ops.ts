import type { DeviceArray, DeviceCsr, Floats } from './handles.ts';

type Integers = DeviceArray<'int32'>;
/** Places in a matrix's `indices`. */
type Entries = DeviceArray<'int64'>;

/** A matrix whose rows are neighbour lists. */
export interface TypedLists {
  matrix: DeviceCsr;
  /** One for each entry, from 0 to below `typeCount`, ascending within each row. Without it, every type is 0. */
  types?: Integers;
  /** 1 by default. */
  typeCount?: number;
}

/** Where ranges of entries start, and how long they are. */
export interface Ranges {
  starts: Entries;
  lengths: Integers;
}

/** The fan-out that takes each edge once. */
export const EVERY_EDGE = -1;

export interface Draw extends TypedLists, Ranges {
  /** The nodes that the ranges were sliced for. Every row by default. */
  nodes?: Integers;
  /** For each type, the most edges that a node gets, or `EVERY_EDGE`. */
  fanOuts: Int32Array;
  /** Draws exactly the fan-out from each range that has an edge, so an edge may come twice. */
  replace?: boolean;
  /** 32 bits. */
  seed: number;
  /** Strictly ascending. They are never drawn, and take none of the fan-out. */
  leaveOut?: Entries;
}

/** The edges drawn, node by node and within a node type by type. The caller releases each array. */
export interface DrawnEdges {
  /** nodes + 1. */
  offsets: Entries;
  /** nodes × typeCount + 1. */
  typeOffsets: Entries;
  entries: Entries;
  neighbours: Integers;
  types: Integers;
  /** When the matrix has values. */
  values?: Floats;
}

/** Each costs what it is given and what it returns, however large the graph or a hub is. */
export interface SamplingKernels {
  /** One range for each of `nodes` (every row by default) and each type: nodes × typeCount. */
  sliceByType(fields: TypedLists & Ranges & { nodes?: Integers }): Promise<void>;
  /**
   * Draws uniformly from each range. A node's draw depends only on the seed, the node, the type and its own list, and
   * is the same on every backend. A range that the fan-out covers comes whole and in order; otherwise a greater
   * fan-out draws the same edges first.
   */
  drawEdges(fields: Draw): Promise<DrawnEdges>;
  /**
   * Numbers nodes compactly, and returns the node that has each number: `known`, which must be distinct, and then the
   * other `neighbours` as they first appear. `result` gets each neighbour's number.
   */
  relabel(fields: { known: Integers; neighbours: Integers; result: Integers }): Promise<Integers>;
}

export interface Sampling extends TypedLists {
  /** Distinct rows of the matrix, which must be square. */
  seeds: Integers;
  /** For each hop, a fan-out for each type, or one number that each type gets. */
  fanOuts: readonly (number | readonly number[])[];
  replace?: boolean;
  /** 32 bits. */
  seed: number;
  /** Entries that no hop draws, in any order. An undirected edge is two entries. */
  leaveOut?: ArrayLike<number>;
  /** Gives each block a row for each target and type, numbered target × typeCount + type. */
  rowPerType?: boolean;
}

/** One hop. Its targets are the seeds, or the nodes of the hop before. */
export interface Block {
  targets: number;
  /** The graph's node for each column. The targets come first, in their order. */
  nodes: Integers;
  /** targets × nodes, with the values of the graph's entries if it has any. */
  matrix: DeviceCsr;
  /** For each entry of the block, the graph's entry and its type. */
  entries: Entries;
  types: Integers;
}

export interface Sample {
  /** Outward from the seeds, so a network's first layer reads the last block. */
  blocks: Block[];
  release(): void;
}

export interface SamplingOps extends SamplingKernels {
  /** One range for each of `nodes` (every row by default). */
  slice(fields: Ranges & { matrix: DeviceCsr; nodes?: Integers }): Promise<void>;
  sample(fields: Sampling): Promise<Sample>;
}
