// A GPU that has room ranks the dataset's rows itself, and then measures the vertices without the host's simple graph.
import type { VertexMeasure } from '../../../common/backend/structure-ops.ts';
import type { Session } from '../../analysis.ts';
import { jobOnDataset } from '../../mining/counting/counting-job.ts';
import { ranksOnCard } from '../../mining/memory.ts';

/** Whether it filled the result. If not, the host must. */
export async function measureOnCard(session: Session, task: VertexMeasure): Promise<boolean> {
  const { backend, dataset } = session;
  const capacityBytes = (await backend.scale?.measureRoom())?.capacityBytes ?? 0;
  if (!ranksOnCard(dataset.record, { backend: backend.name, devices: 1, capacityBytes })) return false;
  const { graph } = await jobOnDataset(session);
  return !!graph.measurable && backend.native('measuring the vertices').measureVertices({ graph, ...task });
}

/** `onHost` gives the same for a graph that the card does not take. */
export async function measureEach(
  session: Session,
  measure: 'degree' | 'component' | 'core',
  onHost: () => Int32Array,
): Promise<Int32Array> {
  const result = new Int32Array(session.dataset.ids('vertices').length);
  return (await measureOnCard(session, { measure, result })) ? result : onHost();
}
