import type { HostCsr } from '../arrays.ts';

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

/** These take and give host memory. Their answers are the same on every device and number of threads. */
export interface StructureOps {
  /** Leiden on modularity. Every community is connected. */
  findCommunities(task: CommunityTask): Promise<void>;
}
