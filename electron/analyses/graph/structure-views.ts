import type { HostCsr } from '../../common/arrays.ts';
import type { CommunityTask } from '../../common/backend/structure-ops.ts';
import type { Dataset } from '../../common/dataset.ts';

/** How a partition divides a graph's edges. */
export interface GroupTally {
  /** For each vertex: its edges within its own group, their weight, and the weight of all its edges. */
  innerEdges: Int32Array;
  innerWeights: Float64Array;
  weights: Float64Array;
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
  /** Groups are numbered from 0, and the first `tied` of them have their ties counted. */
  tallyGroups(graph: HostCsr, groups: Int32Array, tied: number): GroupTally;
  sumTriads(dataset: Dataset, onProgress: (fraction: number) => void): TriadSums;
}
