// The validation items of an even sample of the users, against the head of each one's list.
//
// NDCG at k changes in jumps, and on a few thousand users its jumps are as large as the gains of tuning. So the loss
// is an NDCG whose gains fade out past k: a hit that rises from the 30th place to the 15th counts for something.
//
// In a blend, an item that is missing from the head of a part's list is given that head's last score. That is too much by
// less than the last score, which is small beside those that decide the top k.
import type { TopLists } from '../../../common/backend/als-ops.ts';
import type { Session } from '../../analysis.ts';
import { divisorOf } from '../blend/model.ts';
import { seenItems } from '../blend/scale.ts';
import { emptyLists, offer, wholeLists } from '../blend/top-lists.ts';
import { evenSample, mostRankedUsers, RankingTest } from '../evaluate/ranking-test.ts';
import { hasSignal, rowOf, type Scorer } from '../model.ts';
import type { RatingsSplit, SplitChoice } from '../split/views.ts';
import { MAX_LIST_LENGTH } from '../traits.ts';
import type { Answers, Exam, Mixer } from './exam.ts';

/** As multiples of k: where the gains have faded to 0, and how deep the answers go. */
const REACH = 4;
const DEPTH = 10;
const MOST_SLOTS = 500_000;
/** With many items, fewer users keep a try's answers from costing more than its training. */
const MOST_SCORES = 2 ** 27;
const LEAST_USERS = 1000;
/** Over the root of the number of users, about a third of the share by which chance sets two close models apart. */
const CHANCE = 0.1;
/** A blend's lists take each part's own lists, and its scores for the others' items. */
const BLEND_WORK = 3;

export function listExam(
  session: Session,
  split: RatingsSplit,
  { top, includeSeen }: SplitChoice,
  testRows: number,
): Exam {
  const k = top!;
  const [reach, depth] = [REACH * k, DEPTH * k].map((length) => Math.min(length, MAX_LIST_LENGTH)) as [
    number,
    number,
  ];
  const skip = seenItems(session, split, includeSeen);
  const test = new RankingTest(session, split.validation!, k, split.profile, skip);
  const { userCounts, itemCounts } = test;
  const allowed = new Uint8Array(itemCounts.map(Math.sign));
  const affordable = Math.max(LEAST_USERS, MOST_SCORES / itemCounts.length);
  const users = evenSample(test.users, Math.floor(Math.min(affordable, MOST_SLOTS / depth)));
  const wanted = Array.from(users, (user) =>
    rowOf(split.validation!, user).items.filter((item) => allowed[item]),
  );
  const gains = Float64Array.from(
    { length: reach },
    (_, rank) => Math.min(1, (reach - rank) / (reach - k + 1)) / Math.log2(rank + 2),
  );
  const shares = wanted.map(
    ({ length }) => 1 / users.length / gains.subarray(0, Math.min(k, length)).reduce((sum, one) => sum + one),
  );

  /** Of the user's wanted item at `hit`, among the scores from `first` to `end`. Equals share their places. */
  function gainOf(scores: Float32Array, first: number, end: number, hit: number): number {
    const own = scores[hit]!;
    let halves = -1;
    for (let at = first; at < end; at++) halves += Number(scores[at]! > own) + Number(scores[at]! >= own);
    return gains[halves >> 1] ?? 0;
  }

  function lossOf({ items, scores }: Answers): number {
    const length = scores.length / users.length;
    let loss = 0;
    wanted.forEach((own, row) => {
      const first = row * length;
      let end = first;
      while (end < first + length && items![end]! >= 0) end++;
      for (let at = first; at < Math.min(end, first + reach); at++)
        if (own.includes(items![at]!)) loss -= shares[row]! * gainOf(scores, first, end, at);
    });
    return loss;
  }

  function mixerOf(models: Parameters<Exam['mixerOf']>[0]): Mixer {
    const offsets = new Int32Array(users.length + 1);
    const candidates: number[] = [];
    const placeOf = new Int32Array(itemCounts.length).fill(-1);
    const columns = models.map(() => new Float32Array(users.length * models.length * reach));
    const hits = wanted.map((own, row) => {
      const [first, start] = [row * depth, candidates.length];
      for (const { answers } of models) {
        for (const item of answers.items!.subarray(first, first + reach))
          if (item >= 0 && placeOf[item]! < start) placeOf[item] = candidates.push(item) - 1;
      }
      offsets[row + 1] = candidates.length;
      models.forEach(({ answers: { items, scores }, scale }, model) => {
        const floor = items![first + depth - 1]! < 0 ? 0 : scores[first + depth - 1]!;
        const divisor = divisorOf(scale, userCounts[users[row]!]!);
        for (let at = first; at < first + depth && items![at]! >= 0; at++) {
          const place = placeOf[items![at]!]!;
          if (place >= start) columns[model]![place] = (scores[at]! - floor) / divisor;
        }
      });
      return own.map((item) => placeOf[item]!).filter((place) => place >= start);
    });

    const sums = new Float32Array(candidates.length);
    function addUp(weights: number[], first: number, end: number): void {
      sums.fill(0, first, end);
      for (let model = 0; model < columns.length; model++) {
        const [column, weight] = [columns[model]!, weights[model]!];
        if (weight > 0) for (let at = first; at < end; at++) sums[at]! += weight * column[at]!;
      }
    }
    return {
      lossOf(weights) {
        let loss = 0;
        hits.forEach((places, row) => {
          if (places.length === 0) return;
          const [first, end] = [offsets[row]!, offsets[row + 1]!];
          addUp(weights, first, end);
          for (const place of places) loss -= shares[row]! * gainOf(sums, first, end, place);
        });
        return loss;
      },
      answersOf(weights) {
        const lists = emptyLists(users.length * (k + 1));
        addUp(weights, 0, sums.length);
        for (let row = 0; row < users.length; row++)
          for (let at = offsets[row]!; at < offsets[row + 1]!; at++)
            offer(lists, row * (k + 1), (row + 1) * (k + 1), candidates[at]!, sums[at]!);
        return lists;
      },
    };
  }

  /** Gives the answers again, for as long a list as is asked. */
  function replay({ items, scores }: Answers): Scorer {
    const length = scores.length / users.length;
    async function* topK(_: Int32Array, asked: number): AsyncGenerator<TopLists> {
      for (let first = 0; first < scores.length; first += length)
        yield { items: items!.subarray(first, first + asked), scores: scores.subarray(first, first + asked) };
    }
    return { leastSignal: 0, topK, score: test.popular.score };
  }

  const testUsers = Math.min(testRows, userCounts.length, mostRankedUsers(itemCounts.length));
  return {
    metric: 'ndcg',
    users: users.length,
    leastGain: Math.max(2e-3, CHANCE / Math.sqrt(users.length)),
    farBehind: 0.6,
    async answer(scorer) {
      const lists = await wholeLists(scorer.topK(users, depth, { allowed, skip }), users.length * depth);
      for (let first = 0; first < lists.items.length; first += depth)
        if (!hasSignal(scorer, lists.items[first]!, lists.scores[first]!))
          lists.items.fill(-1, first, first + depth);
      return lists;
    },
    lossOf,
    async figuresOf(answers) {
      const { figures } = await test.measure(replay(answers), users);
      return { ...figures, values: { ndcg: figures.values.ndcg } };
    },
    mixerOf,
    testWork: (isBlend) => ((isBlend ? BLEND_WORK : 1) * testUsers) / users.length,
  };
}
