import type { HostCsr } from '../../../common/arrays.ts';
import type { CommunityTask } from '../../../common/backend/structure-ops.ts';
import { toFailure } from '../../../common/errors.ts';
import type { Session } from '../../analysis.ts';
import { countEach, placesOf } from '../vertices/tally.ts';

export interface Partition {
  /** Each vertex's group, numbered from 0, the largest first. */
  groups: Int32Array;
  sizes: Int32Array;
}

/** Leiden communities of a symmetric graph: on the session's device if it has room, and else on the host. */
export async function findCommunities(
  session: Session,
  graph: HostCsr,
  settings: Pick<CommunityTask, 'resolution' | 'iterations' | 'seed'>,
): Promise<Partition> {
  const { backend, views } = session;
  const step = 'finding the communities';
  const onProgress = (fraction: number): void => session.report({ stage: 'Finding communities', fraction });
  const task = { ...settings, graph, result: new Int32Array(graph.rows), onProgress };
  onProgress(0);
  try {
    await backend.native(step).findCommunities(task);
  } catch (error) {
    if (toFailure(error).code !== 'out-of-memory') throw error;
    backend.hostSteps?.add(step);
    views.findCommunities(task);
  }
  const places = placesOf(countEach(task.result), 'descending');
  const groups = task.result.map((member) => places[member]!);
  return { groups, sizes: countEach(groups).subarray(0, graph.rows) };
}

/** The members of each of the first `count` groups, in order of code. */
export function membersOf({ groups, sizes }: Partition, count: number): Int32Array[] {
  const members = Array.from(sizes.subarray(0, count), (size) => new Int32Array(size));
  const filled = new Int32Array(count);
  for (let vertex = 0; vertex < groups.length; vertex++) {
    const group = groups[vertex]!;
    if (group < count) members[group]![filled[group]!++] = vertex;
  }
  return members;
}
