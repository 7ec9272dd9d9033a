// How good a rating model's default lists are. A hit is a test rating that shows liking. Ranking can cost far more
// than such a model's training, so it is measured on a sample of the users.
import type { HostArray, HostCsr } from '../../../common/arrays.ts';
import { sampleOf } from '../../../common/datasets/sample-values.ts';
import type { ArrayStore } from '../../analysis.ts';
import type { Scorer } from '../model.ts';
import { USUAL_CUTOFFS } from '../split/parameters.ts';
import { wellRatedFrom } from '../well-rated.ts';
import { matrixOfRows, RowReader } from './entries.ts';
import { placePart, type Trial } from './judge.ts';
import { evenSample, RankingTest } from './ranking-test.ts';
import type { ExplicitResult, Ranking } from './results.ts';
import { intervalsOf, pairedDifference, saveFigures } from './user-figures.ts';

const RATED_LIST_LENGTH = 10;
const SAMPLED_USERS = { least: 500, most: 5000 };
const MOST_SCORES = 2 ** 26;
const LIKED_SHARE = 0.25;

type ListFields = Partial<Omit<ExplicitResult, 'baselines'>> & { baselines: { popular: Ranking } };

/** The lowest rating in the top quarter of the scale: 4 of 5, or 8 of 10. With a long tail, of the ratings. */
function likedFrom(ratings: HostArray<'float32'>): number {
  const sorted = sampleOf(ratings).sort();
  const [least, most] = [sorted[0]!, sorted.at(-1)!];
  const byRank = sorted[Math.floor((1 - LIKED_SHARE) * sorted.length)]!;
  const bar = Math.min(most - LIKED_SHARE * (most - least), byRank > least ? byRank : most);
  return sorted.find((rating) => rating >= bar)!;
}

function likedRows(test: HostCsr, users: Int32Array, least: number): HostCsr {
  const reader = new RowReader(test);
  const rows = Array.from(users, (user): [number, Int32Array] => {
    const [items, values] = [reader.columnsOf(user), reader.valuesOf(user)];
    return [user, items.filter((_, at) => values[at]! >= least)];
  });
  return matrixOfRows(test, rows);
}

/** `users` are those with a test row. Undefined if none of them liked an item that a list could hold. */
export async function ratedListFields(
  trial: Trial,
  scorer: Scorer,
  users: Int32Array,
  arrays: ArrayStore,
): Promise<ListFields | undefined> {
  const { session, split, profile, part } = trial;
  const seen = split.known === split.train ? 'train' : 'known';
  const key = [split.key, part];
  const { liked, rows } = await session.resident('liked rows', key, async () => {
    const size = Math.min(
      Math.max(MOST_SCORES / split.train.columns, SAMPLED_USERS.least),
      SAMPLED_USERS.most,
    );
    const liked = likedFrom(split.known.values!);
    return { liked, rows: likedRows(split.test!, evenSample(users, Math.floor(size)), liked) };
  });
  const skip = { matrix: split[seen], onDevice: () => placePart(trial, seen, seen === 'train') };
  const test = new RankingTest(session, rows, RATED_LIST_LENGTH, profile, skip);
  if (test.users.length === 0) return undefined;
  const least = wellRatedFrom(test.itemCounts);
  const allowed = new Uint8Array(test.itemCounts.map((count) => Number(count >= least)));
  const { ranking, figures, atK } = await test.measure(scorer, test.users, {
    allowed,
    cutoffs: USUAL_CUTOFFS,
  });
  const popular = await session.resident('liked popular', key, () => test.measure(test.popular, test.users));
  saveFigures(arrays, 'lists', figures);
  return {
    ...ranking,
    top: RATED_LIST_LENGTH,
    likedFrom: liked,
    wellRatedFrom: least,
    listUsers: test.users.length,
    atK,
    intervals: intervalsOf(figures),
    againstBaselines: { popular: pairedDifference('ndcg', [figures, popular.figures])! },
    baselines: { popular: popular.ranking },
  };
}
