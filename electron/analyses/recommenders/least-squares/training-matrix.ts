import type { HostCsr } from '../../../common/arrays.ts';
import type { DeviceCsr } from '../../../common/backend/handles.ts';
import type { Scope } from '../../../common/backend/scope.ts';
import type { AlsLayout } from './memory.ts';
import type { Session } from '../../analysis.ts';
import { loadPart } from './layout.ts';
import type { RatingsSplit, SplitChoice } from '../split/views.ts';

export interface TrainingMatrix {
  byUser: DeviceCsr;
  byItem: DeviceCsr;
}

export interface PlacedRatings {
  matrix: TrainingMatrix;
  layout: AlsLayout | undefined;
}

interface Placing {
  split: RatingsSplit;
  merge: SplitChoice['merge'];
  layout?: AlsLayout;
}

/** In blocks if there is a layout. The host then makes the transpose, which `key` tells apart. */
export async function loadTrainingMatrix(
  { backend, views, dataset }: Session,
  scope: Scope,
  { split, merge, layout }: Placing,
  key: unknown,
  matrix: HostCsr,
): Promise<TrainingMatrix> {
  const transposed = layout && views.transposed(dataset, merge, split, matrix, key);
  const byUser = scope.own(await loadPart(backend, matrix, 'byUser', layout));
  const byItem = transposed
    ? loadPart(backend, transposed, 'byItem', layout)
    : backend.transpose({ matrix: byUser });
  return { byUser, byItem: scope.own(await byItem) };
}

/** It stays on the device for the next run with the same key, as in a sweep. */
export function residentTrainingMatrix(
  session: Session,
  placing: Placing,
  key: unknown,
  matrix: () => HostCsr,
): Promise<TrainingMatrix> {
  return session.resident('training matrix', [key, placing.layout], (scope) => {
    session.report({ stage: 'Loading the ratings' });
    return loadTrainingMatrix(session, scope, placing, key, matrix());
  });
}
