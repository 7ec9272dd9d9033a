import { InputError } from '../../../common/errors.ts';
import type { Session } from '../../analysis.ts';
import type { Scorer } from '../model.ts';
import type { KnownPart, RatingsProfile } from '../split/views.ts';
import { Groups } from './groups.ts';
import { placePart, type Judge, type Trial } from './judge.ts';
import { RankingTest } from './ranking-test.ts';
import { rankingSchema, type ImplicitResult, type Ranking } from './results.ts';

const UNRANKED = Object.fromEntries(Object.keys(rankingSchema.shape).map((key) => [key, null])) as Ranking;

const NORMAL_95 = 1.96;

/** The final metrics, and where the hits lie. */
async function rankAll(
  session: Session,
  scorer: Scorer,
  test: RankingTest,
): Promise<Ranking & Pick<ImplicitResult, 'diagnostics' | 'sample'>> {
  const [byUser, byItem] = [new Groups(), new Groups()];
  const { rankedUsers } = test;
  let [ranked, squares] = [0, 0];
  const ranking = await test.score(scorer, rankedUsers, (user, { hits, ndcg }, relevant) => {
    squares += ndcg * ndcg;
    if (ranked++ % 4096 === 0)
      session.report({
        stage: `Ranking: ${Math.floor((100 * ranked) / rankedUsers.length)}% of the users`,
        fraction: 1,
      });
    for (const item of relevant) {
      const found = Number(hits.includes(item));
      byUser.addByActivity(test.userCounts[user]!, found);
      byItem.addByActivity(test.itemCounts[item]!, found);
    }
  });
  const [byUserActivity, byItemActivity] = [byUser, byItem].map((groups) =>
    groups.means(([found]) => ({ found })),
  );
  const ndcgMargin = NORMAL_95 * Math.sqrt(Math.max(squares / ranked - ranking.ndcg! ** 2, 0) / ranked);
  return {
    ...ranking,
    ...(rankedUsers.length < test.users.length && { sample: { users: ranked, ndcgMargin } }),
    diagnostics: { byUserActivity: byUserActivity!, byItemActivity: byItemActivity! },
  };
}

export function rankingJudge(trial: Trial): Judge {
  const { session, split, choice, learner, part } = trial;
  const testOf = (
    held: 'test' | 'validation',
    seen: KnownPart,
    profile: RatingsProfile,
  ): RankingTest | undefined => {
    const skip = choice.includeSeen
      ? undefined
      : { matrix: split[seen], onDevice: () => placePart(trial, seen, false) };
    return split[held] && new RankingTest(session, split[held], choice.top!, profile, skip);
  };
  const test = testOf('test', split.known === split.train ? 'train' : 'known', trial.profile);
  const validation = testOf('validation', 'train', split.profile);
  if (choice.earlyStopping && !validation?.users.length)
    throw new InputError(
      'Every validation row has a new user or item, so there is nothing to stop early on.',
    );

  const sample = (against: RankingTest, by: KnownPart): Promise<Ranking> =>
    learner.lend(by, (scorer) => against.score(scorer, against.historyUsers));
  const validate = async (): Promise<{ validationNdcg?: number }> =>
    validation?.users.length ? { validationNdcg: (await sample(validation, 'train')).ndcg! } : {};

  return {
    async measure() {
      const { precision, recall, ndcg } = test ? await sample(test, part) : UNRANKED;
      return { precision, recall, ndcg, ...(await validate()) };
    },
    validationLoss: (point) => -Number(point.validationNdcg),
    async conclude(kept) {
      const figures = kept ?? (await validate());
      const key = [split.key, part, choice.top];
      return {
        ...UNRANKED,
        ...figures,
        ...(test
          ? await learner.lend(part, (scorer) => rankAll(session, scorer, test))
          : { diagnostics: null }),
        repeatRows: split.repeatRows,
        coldRows: test?.coldRows ?? 0,
        testUsers: test?.users.length ?? 0,
        historyUsers: test?.historyUsers.length ?? 0,
        baselines: test
          ? {
              popular: await session.resident('popularity baseline', key, () =>
                test.score(test.popular, test.rankedUsers),
              ),
            }
          : null,
      };
    },
  };
}
