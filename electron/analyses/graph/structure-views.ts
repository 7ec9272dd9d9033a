import type { HostCsr } from '../../common/arrays.ts';
import type { CommunityTask } from '../../common/backend/structure-ops.ts';
import type { Dataset } from '../../common/dataset.ts';

export interface Partition {
  /** Each vertex's group, numbered from 0, the largest first. */
  groups: Int32Array;
  sizes: Int32Array;
}

/** How a partition divides a graph's edges. */
export interface GroupTally {
  /** For each group: the ends of the edges within it, their weight, and the weight of all its members' edge ends. */
  innerEnds: Float64Array;
  innerWeights: Float64Array;
  volumes: Float64Array;
  /** For each of the first groups, the members with the most weight within it. A small group's list ends in −1. */
  leaders: Int32Array;
  /** Square tables, of the entries from each of the first groups to each. */
  tieEdges: Float64Array;
  tieWeights: Float64Array;
}

/** native/core/views/triads.h says how these are laid out. */
export type TriadSums = Record<'pairs' | 'wedges' | 'triangles', BigUint64Array>;

/** What the host does for the analyses of a graph's structure. */
export interface StructureViews {
  /** For a graph that the device has no room for. */
  findCommunities(task: CommunityTask): void;
  /** `names` gives a member of each vertex's group that stands for it, and becomes `groups`. */
  numberGroups(names: Int32Array): Partition;
  /** The first `tied` groups have their ties counted, and the first `led` have `leadersEach` leaders listed. */
  tallyGroups(
    graph: HostCsr,
    partition: Partition,
    wanted: { tied: number; led: number; leadersEach: number },
  ): GroupTally;
  sumTriads(dataset: Dataset, onProgress: (fraction: number) => void): TriadSums;
  /** Deals each edge of a symmetric graph, with `share` for its chance to be held out. Both parts last as long as the session. */
  holdOutEdges(graph: HostCsr, share: number, seed: number): { kept: HostCsr; heldOut: HostCsr };
  /** The matrix with its column's value in each entry, which lasts until `use` is done. */
  withColumnValues<T>(matrix: HostCsr, values: Float32Array, use: (valued: HostCsr) => T): T;
}
