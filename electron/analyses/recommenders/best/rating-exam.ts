// The validation ratings of an even sample of the users. A blend is the weighted mean of the predictions.
import { rowLengths } from '../../../common/arrays.ts';
import { evenSample } from '../evaluate/ranking-test.ts';
import { rowOf, scoredCode } from '../model.ts';
import { countingTo } from '../small-matrix.ts';
import type { RatingsSplit } from '../split/views.ts';
import type { Answers, Exam } from './exam.ts';

const MOST_RATINGS = 200_000;

export function ratingExam({ validation, profile, known }: RatingsSplit, testRows: number): Exam {
  const held = validation!;
  const lengths = rowLengths(held);
  const all = countingTo(held.rows).filter((user) => lengths[user]);
  const users = evenSample(all, Math.ceil((all.length * MOST_RATINGS) / held.entries));
  const rows = users.map((user) => lengths[user]!);
  const count = rows.reduce((sum, length) => sum + length, 0);
  const [owners, items, ratings] = [new Int32Array(count), new Int32Array(count), new Float32Array(count)];
  const [userCounts, itemCounts] = [profile.userCounts.read(), profile.itemCounts.read()];
  let filled = 0;
  for (const user of users) {
    const row = rowOf(held, user);
    owners.fill(user, filled, filled + row.items.length);
    items.set(row.items, filled);
    ratings.set(row.values!, filled);
    filled += row.items.length;
  }

  function rmseOf(scores: Float32Array, first: number, end: number): number {
    let sum = 0;
    for (let at = first; at < end; at++) sum += (scores[at]! - ratings[at]!) ** 2;
    return Math.sqrt(sum / (end - first));
  }
  const lossOf = ({ scores }: Answers): number => rmseOf(scores, 0, count);

  return {
    metric: 'rmse',
    users: users.length,
    leastGain: 2e-4,
    farBehind: 0.04,
    answer: async (scorer) => ({
      scores: await scorer.score(
        owners.map((user) => scoredCode(scorer, userCounts, user)),
        items.map((item) => scoredCode(scorer, itemCounts, item)),
      ),
    }),
    lossOf,
    async figuresOf({ scores }) {
      let end = 0;
      const rmse = Float32Array.from(rows, (length) => rmseOf(scores, end, (end += length)));
      return { users, rows, values: { rmse } };
    },
    mixerOf(models) {
      function answersOf(weights: number[]): Answers {
        const scores = new Float32Array(count);
        models.forEach(({ answers }, model) => {
          for (let at = 0; at < count; at++) scores[at]! += weights[model]! * answers.scores[at]!;
        });
        return { scores };
      }
      return { answersOf, lossOf: (weights) => lossOf(answersOf(weights)) };
    },
    testWork: () => (known.entries + 2 * testRows) / count,
  };
}
