import type { HostCsr } from '../../common/arrays.ts';
import type { DeviceCsr } from '../../common/backend/handles.ts';
import type { Dataset } from '../../common/dataset.ts';
import { InputError } from '../../common/errors.ts';
import type { AlsLayout } from '../../common/memory/als.ts';
import type { Session } from '../analysis.ts';
import { loadPart } from './layout.ts';
import type { RatingsSplit, SplitChoice } from './views.ts';

export interface TrainingMatrix {
  byUser: DeviceCsr;
  byItem: DeviceCsr;
}

export function testDatasetOf(session: Session, { testDataset }: SplitChoice): Dataset | undefined {
  if (testDataset === undefined) return undefined;
  if (!session.has(testDataset)) throw new InputError('The test dataset is no longer in the project.');
  return session.openDataset(testDataset);
}

/** `alternative` is the analysis to suggest for data without ratings. */
export function requireRatings(session: Session, choice: SplitChoice, alternative: string): void {
  for (const { record } of [session.dataset, testDatasetOf(session, choice) ?? session.dataset]) {
    if (record.kind === 'ratings' && !record.hasValue)
      throw new InputError(`${record.name} has no rating column. ${alternative} works without one.`);
  }
}

export function splitOf(session: Session, choice: SplitChoice & { earlyStopping: boolean }): RatingsSplit {
  session.report({ stage: 'Splitting the ratings' });
  const split = session.views.split(session.dataset, choice, testDatasetOf(session, choice));
  if (choice.earlyStopping && !split.validation) {
    throw new InputError(
      'The split leaves no validation ratings to stop early on. Raise the validation share, or do not stop early.',
    );
  }
  return split;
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
