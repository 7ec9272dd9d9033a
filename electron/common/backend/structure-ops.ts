import type { HostArray, HostCsr } from '../arrays.ts';
import type { EntryTriangles, RankedGraph } from './counting-ops.ts';
import type { Resource } from './handles.ts';

export interface CommunityTask {
  /** Symmetric, without self-loops. Its values are weights, and none is negative. */
  graph: HostCsr;
  resolution: number;
  iterations: number;
  seed: number;
  /** For each vertex, a member of its community that stands for it. */
  result: Int32Array;
  /** It must not use the backend. */
  onProgress(fraction: number): void;
}

export interface RewiringTask {
  /** A dataset's rows. Their self-loops and repeats are dropped. */
  vertices: number;
  from: HostArray<'int32'>;
  to: HostArray<'int32'>;
  directed: boolean;
  labels?: HostArray<'int32'>;
  /** The rows with each of these labels are rewired as a graph of their own, and so are all the others together. */
  layers: Int32Array;
  seed: number;
  first: number;
  most: number;
  /** The share done of all `most` graphs. */
  onProgress(fraction: number): void;
}

type Codes = HostArray<'int32'> & Resource;

export interface RandomEdges {
  from: Codes;
  to: Codes;
  /** One of `layers`, or −1. */
  labels?: Codes;
}

/** With a place for each of the dataset's vertices. A component is named by its lowest vertex. */
export type VertexMeasure =
  | { measure: 'degree' | 'component' | 'core'; result: Int32Array }
  | { triangles: EntryTriangles; result: Float64Array };

/** These give their answers in host memory, and they are the same on every device and number of threads. */
export interface StructureOps {
  /** Leiden on modularity. Every community is connected. */
  findCommunities(task: CommunityTask): Promise<void>;
  /**
   * Random simple graphs in which every vertex keeps its degree, or its in- and out-degree, numbered from `first`:
   * as many as are best made at once, from 1 to `most`. Each depends only on the rows, the seed and its number.
   */
  rewireEdges(task: RewiringTask): Promise<RandomEdges[]>;
  /** For a graph that is `measurable`. False, with no result, if the host would be quicker. */
  measureVertices(task: { graph: RankedGraph } & VertexMeasure): Promise<boolean>;
  /** Sets the 4-cycles through each vertex that has an edge, at its code. */
  countCyclesAtVertices(task: {
    graph: RankedGraph;
    result: BigUint64Array;
    onProgress(fraction: number): void;
  }): Promise<void>;
}
