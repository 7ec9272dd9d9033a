import type { HostCsr } from '../../../common/arrays.ts';
import type { CommunityTask } from '../../../common/backend/structure-ops.ts';
import { toFailure } from '../../../common/errors.ts';
import type { Session } from '../../analysis.ts';
import type { Partition } from '../structure-views.ts';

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
  return views.numberGroups(task.result);
}
