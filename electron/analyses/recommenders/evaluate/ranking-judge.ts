import { InputError } from '../../../common/errors.ts';
import type { ArrayStore } from '../../analysis.ts';
import type { Scorer } from '../model.ts';
import { trendingBaseline } from '../models/trending/model.ts';
import type { KnownPart, RatingsProfile } from '../split/views.ts';
import { HitGroups } from './groups.ts';
import { seenBy, type Judge, type Trial } from './judge.ts';
import { RankingTest, type Measured } from './ranking-test.ts';
import { rankingSchema, type ImplicitResult, type Ranking } from './results.ts';
import { intervalsOf, LIST_METRICS, pairedDifference, saveFigures, type ListMetric } from './user-figures.ts';

type Cohort = NonNullable<ImplicitResult['byCohort']>['all'];

const UNRANKED = Object.fromEntries(Object.keys(rankingSchema.shape).map((key) => [key, null])) as Ranking;

/** The final metrics, and where the hits lie. */
async function rankAll(
  { session, choice }: Trial,
  scorer: Scorer,
  test: RankingTest,
): Promise<Measured & Pick<ImplicitResult, 'diagnostics'>> {
  const measured = await test.measure(scorer, test.rankedUsers, {
    cutoffs: choice.cutoffs,
    report: (done) =>
      session.report({ stage: `Ranking: ${Math.floor(100 * done)}% of the users`, fraction: 1 }),
  });
  const [byUser, byItem] = [new HitGroups(), new HitGroups()];
  const { users, rows, values } = measured.figures;
  const { wanted, found } = measured.byItem;
  users.forEach((user, at) =>
    byUser.add(test.userCounts[user]!, rows[at]!, Math.round(values.precision![at]! * choice.top!)),
  );
  wanted.forEach((count, item) => byItem.add(test.itemCounts[item]!, count, found[item]!));
  return { ...measured, diagnostics: { byUserActivity: byUser.shares(), byItemActivity: byItem.shares() } };
}

/** By their names in the result. They are measured once for a split. */
async function baselinesOf(
  { session, split, part }: Trial,
  test: RankingTest,
): Promise<Record<string, Measured>> {
  const trending = trendingBaseline(session, split, part);
  return {
    popular: await test.measure(test.popular, test.rankedUsers),
    ...(trending && { trending: await test.measure(trending, test.rankedUsers) }),
  };
}

/** The users who were never trained, on the list that they would be given, and every test user together. */
async function cohortsOf(
  test: RankingTest,
  scorer: Scorer,
  known: Ranking,
): Promise<ImplicitResult['byCohort']> {
  const { ranking } = await test.measureCold(scorer);
  const [cold, all] = [test.coldUsers.length, test.coldUsers.length + test.users.length];
  const cohort = (users: number, figureOf: (metric: ListMetric) => number): Cohort =>
    ({ users, ...Object.fromEntries(LIST_METRICS.map((metric) => [metric, figureOf(metric)])) }) as Cohort;
  return {
    cold: cohort(cold, (metric) => ranking[metric]!),
    all: cohort(all, (metric) => (cold * ranking[metric]! + (all - cold) * (known[metric] ?? 0)) / all),
  };
}

async function testFields(
  trial: Trial,
  test: RankingTest,
  arrays: ArrayStore,
): Promise<Partial<ImplicitResult>> {
  const { session, split, choice, learner, part } = trial;
  const { ranking, figures, atK, diagnostics, byCohort } = await learner.lend(part, async (scorer) => {
    const measured = await rankAll(trial, scorer, test);
    return {
      ...measured,
      byCohort: test.coldUsers.length > 0 && (await cohortsOf(test, scorer, measured.ranking)),
    };
  });
  saveFigures(arrays, 'test', figures);
  const baselines = await session.resident('ranking baselines', [split.key, part, choice.top], () =>
    baselinesOf(trial, test),
  );
  const ofBaselines = <T>(read: (baseline: Measured) => T): Record<string, T> & { popular: T } =>
    Object.fromEntries(Object.entries(baselines).map(([name, one]) => [name, read(one)])) as { popular: T };
  const intervals = intervalsOf(figures);
  const { ndcg } = intervals;
  return {
    ...ranking,
    ...(ndcg && {
      intervals,
      againstBaselines: ofBaselines((baseline) => pairedDifference('ndcg', [figures, baseline.figures])!),
      atK,
    }),
    ...(byCohort && { byCohort }),
    ...(test.rankedUsers.length < test.users.length && {
      sample: { users: test.rankedUsers.length, ndcgMargin: (ndcg!.high - ndcg!.low) / 2 },
    }),
    baselines: ofBaselines((baseline) => baseline.ranking),
    diagnostics,
  };
}

export function rankingJudge(trial: Trial): Judge {
  const { session, split, choice, learner, part } = trial;
  const testOf = (
    held: 'test' | 'validation',
    seen: KnownPart,
    profile: RatingsProfile,
  ): RankingTest | undefined => {
    const skip = choice.includeSeen ? undefined : seenBy(trial, seen);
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
    async conclude(kept, arrays) {
      const validated = validation?.users.length
        ? await learner.lend('train', (scorer) => validation.measure(scorer, validation.historyUsers))
        : undefined;
      if (validated) saveFigures(arrays, 'validation', validated.figures);
      return {
        ...UNRANKED,
        ...(validated && { validationNdcg: validated.ranking.ndcg }),
        ...kept,
        ...(test ? await testFields(trial, test, arrays) : { baselines: null, diagnostics: null }),
        repeatRows: split.repeatRows,
        coldRows: test?.coldRows ?? 0,
        testUsers: test?.users.length ?? 0,
        historyUsers: test?.historyUsers.length ?? 0,
      };
    },
  };
}
