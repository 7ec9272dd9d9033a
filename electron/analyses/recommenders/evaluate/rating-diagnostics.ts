import { CHUNK_LENGTH, chunksOf, type HostArray, type HostCsr } from '../../../common/arrays.ts';
import type { FactorModel } from '../../../common/backend/als-ops.ts';
import type { ErrorGroup, ExplicitResult } from './results.ts';
import type { Session } from '../../analysis.ts';
import type { RatingsProfile } from '../split/views.ts';
import { entryPages, offsetsOf } from './entries.ts';
import { Groups } from './groups.ts';
import type { RatedPart } from './rating-errors.ts';

const MOST_LEVELS = 21;
const RANGES = 10;

/** A group for each rating when there are few, and else equal ranges. */
function ratingGrouper(values: HostArray<'float32'>): (rating: number) => number {
  const levels: number[] = [];
  let least = Infinity;
  let most = -Infinity;
  for (const [chunk] of chunksOf(values)) {
    for (let at = 0; at < chunk.length; at++) {
      const rating = chunk[at]!;
      if (rating < least) least = rating;
      if (rating > most) most = rating;
      if (levels.length <= MOST_LEVELS && !levels.includes(rating)) levels.push(rating);
    }
  }
  levels.sort((a, b) => a - b);
  if (levels.length <= MOST_LEVELS) return (rating) => levels.indexOf(rating);
  return (rating) => Math.min(Math.floor(((rating - least) / (most - least)) * RANGES), RANGES - 1);
}

function errorsOf(groups: Groups): ErrorGroup[] {
  return groups.means(([squared, absolute, signed]) => ({
    rmse: Math.sqrt(squared),
    mae: absolute,
    bias: signed,
  }));
}

/** Where the test error lies: by rating, and by how many training ratings the user or the item had. */
export async function diagnoseRatings(
  { backend, scope, cancel }: Session,
  model: FactorModel,
  part: RatedPart,
  test: HostCsr,
  profile: RatingsProfile,
): Promise<Pick<ExplicitResult, 'coldRows' | 'testUsers' | 'diagnostics'>> {
  const paged = part.matrix.blocked;
  const predictions = scope.own(
    await backend.allocate('float32', Math.min(test.entries, paged ? CHUNK_LENGTH : Infinity)),
  );
  if (!paged) await backend.predictionErrors({ ...part, model, predictions });
  const userCounts = profile.userCounts.read();
  const itemCounts = profile.itemCounts.read();
  const groupOf = ratingGrouper(test.values!);
  const [byRating, byUser, byItem] = [new Groups(), new Groups(), new Groups()];
  let coldRows = 0;

  for (const { start, rows, columns } of entryPages(test)) {
    cancel.throwIfCancelled();
    const ratings = test.values!.read(start, rows.length);
    if (paged) await backend.predictionErrors({ ...part, model, predictions, firstEntry: start });
    const predicted = await backend.read(predictions, paged ? 0 : start, rows.length);
    for (let at = 0; at < rows.length; at++) {
      const rating = ratings[at]!;
      const error = predicted[at]! - rating;
      const userCount = userCounts[rows[at]!] ?? 0;
      const itemCount = itemCounts[columns[at]!] ?? 0;
      if (userCount === 0 || itemCount === 0) coldRows++;
      byRating.add(groupOf(rating), rating, error * error, Math.abs(error), error);
      byUser.addByActivity(userCount, error * error, Math.abs(error), error);
      byItem.addByActivity(itemCount, error * error, Math.abs(error), error);
    }
  }
  return {
    coldRows,
    testUsers: offsetsOf(test).filter((end, at, ends) => at > 0 && end > ends[at - 1]!).length,
    diagnostics: {
      byRating: errorsOf(byRating),
      byUserActivity: errorsOf(byUser),
      byItemActivity: errorsOf(byItem),
    },
  };
}
