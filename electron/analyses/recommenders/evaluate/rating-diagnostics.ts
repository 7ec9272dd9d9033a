import { chunksOf, type HostArray, type HostCsr } from '../../../common/arrays.ts';
import type { ErrorGroup, ExplicitResult } from './results.ts';
import type { Session } from '../../analysis.ts';
import type { RatingsProfile } from '../split/views.ts';
import { entryPages, offsetsOf, type EntryPage } from './entries.ts';
import { Groups } from './groups.ts';
import type { Scorer } from '../model.ts';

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

export async function* predictionPages(
  scorer: Scorer,
  matrix: HostCsr,
  profile: RatingsProfile,
): AsyncGenerator<EntryPage & Record<'ratings' | 'predicted', Float32Array>> {
  const [userCounts, itemCounts] = [profile.userCounts.read(), profile.itemCounts.read()];
  for (const page of entryPages(matrix)) {
    const [users, items] = [page.rows.slice(), page.columns.slice()];
    for (let at = 0; at < users.length; at++) {
      if (!userCounts[users[at]!]) users[at] = -1;
      if (!itemCounts[items[at]!]) items[at] = -1;
    }
    const ratings = matrix.values!.read(page.start, users.length);
    yield { ...page, ratings, predicted: await scorer.score(users, items) };
  }
}

/** Where the test error lies: by rating, and by how many training ratings the user or the item had. */
export async function diagnoseRatings(
  { cancel }: Session,
  scorer: Scorer,
  test: HostCsr,
  profile: RatingsProfile,
): Promise<Pick<ExplicitResult, 'coldRows' | 'testUsers' | 'diagnostics'>> {
  const userCounts = profile.userCounts.read();
  const itemCounts = profile.itemCounts.read();
  const groupOf = ratingGrouper(test.values!);
  const [byRating, byUser, byItem] = [new Groups(), new Groups(), new Groups()];
  let coldRows = 0;

  for await (const { rows, columns, ratings, predicted } of predictionPages(scorer, test, profile)) {
    cancel.throwIfCancelled();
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
