// The split that every recommender trains on, and what it must hold.
import type { Dataset } from '../../../common/dataset.ts';
import type { ModelTraits } from '../traits.ts';
import { ratingsObstacle } from './parameters.ts';
import { InputError } from '../../../common/errors.ts';
import type { Session } from '../../analysis.ts';
import type { RatingsSplit, SplitChoice } from './views.ts';

export function testDatasetOf(session: Session, { testDataset }: Partial<SplitChoice>): Dataset | undefined {
  if (testDataset === undefined) return undefined;
  if (!session.has(testDataset)) throw new InputError('The test dataset is no longer in the project.');
  return session.openDataset(testDataset);
}

export function requireRatings(
  session: Session,
  choice: SplitChoice,
  { withoutRatings }: Partial<ModelTraits>,
): void {
  for (const { record } of [session.dataset, testDatasetOf(session, choice) ?? session.dataset]) {
    const obstacle = withoutRatings && ratingsObstacle(record, withoutRatings);
    if (obstacle) throw new InputError(obstacle);
  }
}

export function splitOf(session: Session, choice: SplitChoice & { earlyStopping?: boolean }): RatingsSplit {
  session.report({ stage: 'Splitting the rows' });
  const split = session.views.split(session.dataset, choice, testDatasetOf(session, choice));
  if (choice.earlyStopping && !split.validation) {
    throw new InputError(
      'The split leaves no validation ratings to stop early on. Raise the validation share, or do not stop early.',
    );
  }
  return split;
}
