import type { HostCsr } from '../arrays.ts';
import type { DeviceArray, Resource } from './handles.ts';

/** A simple undirected graph on the device, with its vertices renumbered in order of degree. */
export interface RankedGraph extends Resource {
  /** Two for each edge. */
  readonly entries: number;
  /** How many vertices have each degree above 0. */
  readonly degrees: readonly { degree: number; vertices: number }[];
  /** It stays in host memory, and the device holds only the parts that are read most. */
  readonly remote?: boolean;
  /** A GPU ranked it, and so can measure its vertices. */
  readonly measurable?: boolean;
}

/** Leaves of the pivot search. Each stands for C(pivots, k − held) cliques of size k. */
export interface CliqueLeaves {
  held: number;
  pivots: number;
  count: bigint;
}

// Each sum is named for the motif that it counts. analyses/mining/counting/motif-formulas.ts says how many
// times over, and which smaller motifs it takes in; native/core/ops gives its terms.
export const localSumNames = [
  'path4',
  'paw',
  'diamond',
  'fork',
  'path5',
  'cricket',
  'tadpole',
  'bull',
  'dart',
  'book',
  'bowtie',
] as const;
export const weightedCycleSumNames = ['banner', 'house'] as const;
export const adjacentPairSumNames = ['kite', 'gem', 'tailedClique', 'hattedClique', 'almostClique'] as const;
export const anyPairSumNames = ['biclique', 'bicliqueWithEdge', 'wheel'] as const;

export type LocalSum = (typeof localSumNames)[number];
export type CycleSum = 'cycle4' | 'cycle5' | (typeof weightedCycleSumNames)[number];
export type PairSum = (typeof adjacentPairSumNames | typeof anyPairSumNames)[number];

interface LongTask {
  graph: RankedGraph;
  /** Called about ten times a second with the share that is done. It must not use the backend. */
  onProgress(fraction: number): void;
}

/** For each entry of a ranked graph, the triangles that its edge lies in. */
export type EntryTriangles = DeviceArray<'uint32'>;

/** Counting without listing. Every result is exact. */
export interface CountingOps {
  /** `graph` is simple, with each edge in both of its rows. */
  rankGraph(task: { graph: HostCsr }): Promise<RankedGraph>;
  /** Returns the total, and fills `perEntry` if it is given. */
  countTriangles(task: LongTask & { perEntry?: EntryTriangles }): Promise<bigint>;
  /**
   * Leaves that give the counts of cliques from `least` (3 or more) to `most` (4 or more) vertices. Each leaf
   * comes once, either to `onProgress` or in the result.
   */
  tallyCliques(task: {
    graph: RankedGraph;
    least: number;
    most: number;
    onProgress(fraction: number, found: CliqueLeaves[]): void;
  }): Promise<CliqueLeaves[]>;
  /** Sums of degrees and triangles over vertices and edges. */
  sumLocal(task: { graph: RankedGraph; triangles: EntryTriangles }): Promise<Record<LocalSum, bigint>>;
  /** Sums over wedges. The weighted ones are 0 without `triangles`, and `cycle5` is 0 without `fiveCycles`. */
  sumCycles(
    task: LongTask & { triangles?: EntryTriangles; fiveCycles: boolean },
  ): Promise<Record<CycleSum, bigint>>;
  /** Sums over the common neighbours of pairs of vertices. With `adjacentOnly`, those over any pair are 0. */
  sumPairs(
    task: LongTask & { triangles: EntryTriangles; adjacentOnly: boolean },
  ): Promise<Record<PairSum, bigint>>;
}
