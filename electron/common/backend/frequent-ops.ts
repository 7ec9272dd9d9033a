import type { HostCsr } from '../arrays.ts';

export interface FrequentSearch {
  /** Row `r × vertices + v` lists the neighbours of v in relation r, in rising order and without v. */
  rows: HostCsr;
  /** The relations come in pairs: outward, then inward. */
  directed: boolean;
  /** For each label, its first vertex and the one after its last. */
  labelRanges: Int32Array;
  support: number;
  maxEdges: number;
  mostPatterns: number;
  /** Rounds, batches and what is inherited are as small as can be, which lets small graphs test them all. */
  inSmallSteps?: boolean;
  /**
   * For each pattern: its support, its number of vertices, their labels, and for each edge its tail, its head and its
   * relation. The order depends only on the graph. A cancel first gives what is settled.
   */
  onFound(edges: number, words: Int32Array): void;
  /** All smaller patterns have been given. `fraction` is of those with this many edges. */
  onProgress(edges: number, fraction: number): void;
}

export interface FrequentOps {
  /** False if there are more than `mostPatterns`. */
  findFrequent(search: FrequentSearch): Promise<boolean>;
}
