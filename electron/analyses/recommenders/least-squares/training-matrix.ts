import type { HostCsr } from '../../../common/arrays.ts';
import type { DeviceCsr } from '../../../common/backend/handles.ts';
import type { AlsLayout } from './memory.ts';
import type { Session } from '../../analysis.ts';
import { loadPart } from './layout.ts';
import type { RatingsSplit, SplitChoice } from '../split/views.ts';

export interface TrainingMatrix {
  byUser: DeviceCsr;
  byItem: DeviceCsr;
}

/** It stays on the device for the next run with the same key, as in a sweep. */
export function residentTrainingMatrix(
  session: Session,
  key: unknown,
  matrix: () => HostCsr,
): Promise<TrainingMatrix> {
  return session.resident('training matrix', key, async (scope) => {
    session.report({ stage: 'Loading the ratings' });
    const byUser = scope.own(await session.backend.uploadCsr(matrix()));
    return { byUser, byItem: scope.own(await session.backend.transpose({ matrix: byUser })) };
  });
}

/** The same, in blocks if there is a layout. The host then makes the transpose. */
export function trainingMatrixIn(
  session: Session,
  {
    split,
    merge,
    layout,
  }: { split: RatingsSplit; merge: SplitChoice['merge']; layout: AlsLayout | undefined },
  key: unknown,
  matrix: () => HostCsr,
): Promise<TrainingMatrix> {
  if (!layout) return residentTrainingMatrix(session, key, matrix);
  const { backend, views, dataset } = session;
  return session.resident('training matrix', [key, layout], async (scope) => {
    session.report({ stage: 'Loading the ratings' });
    const byItem = views.transposed(dataset, merge, split, matrix(), key);
    return {
      byUser: scope.own(await loadPart(backend, matrix(), 'byUser', layout)),
      byItem: scope.own(await loadPart(backend, byItem, 'byItem', layout)),
    };
  });
}
