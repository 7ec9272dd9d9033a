import type { FactorModel } from '../../common/backend/als-ops.ts';
import type { DeviceCsr } from '../../common/backend/handles.ts';
import { withScope } from '../../common/backend/scope.ts';
import { uploadChunk } from '../../common/backend/upload-chunk.ts';
import { implicitAls as descriptor } from '../../common/descriptors/als.ts';
import type { ImplicitResult, Ranking } from '../../common/descriptors/recommender-results.ts';
import { InputError } from '../../common/errors.ts';
import { defineAnalysis, type Session } from '../analysis.ts';
import { Alternation } from './alternation.ts';
import { Groups } from './evaluation/groups.ts';
import { implicitLoss, requireDescent } from './evaluation/implicit-loss.ts';
import { RankingTest, type Catalogue } from './evaluation/ranking-test.ts';
import { solverSettings } from './solver-settings.ts';
import { popularityModel } from './top-lists.ts';
import { train } from './train.ts';
import { residentTrainingMatrix, splitOf } from './training-matrix.ts';
import type { RatingsSplit } from './views.ts';

type ImplicitPoint = Omit<ImplicitResult['history'][number], 'iteration'>;

const UNRANKED: Ranking = {
  precision: null,
  recall: null,
  ndcg: null,
  map: null,
  hitRate: null,
  coverage: null,
};

async function rankAll(
  session: Session,
  model: FactorModel,
  k: number,
  test: RankingTest,
  catalogue: Catalogue,
): Promise<Ranking & Pick<ImplicitResult, 'diagnostics'>> {
  const [byUser, byItem] = [new Groups(), new Groups()];
  let ranked = 0;
  const ranking = await test.score(session.backend, model, k, test.users, (user, list, relevant) => {
    if (ranked++ % 4096 === 0)
      session.report({
        stage: `Ranking: ${Math.floor((100 * ranked) / test.users.length)}% of the users`,
        fraction: 1,
      });
    for (const item of relevant) {
      const found = Number(list.includes(item));
      byUser.addByActivity(catalogue.userCounts[user]!, found);
      byItem.addByActivity(catalogue.itemCounts[item]!, found);
    }
  });
  const [byUserActivity, byItemActivity] = [byUser, byItem].map((groups) =>
    groups.means(([found]) => ({ found })),
  );
  return { ...ranking, diagnostics: { byUserActivity: byUserActivity!, byItemActivity: byItemActivity! } };
}

async function prepareTests(
  session: Session,
  split: RatingsSplit,
  trainedOn: DeviceCsr,
): Promise<{ catalogue: Catalogue; test?: RankingTest; validation?: RankingTest }> {
  const { backend, scope } = session;
  const itemCounts = split.profile.itemCounts.read();
  const trained = scope.own(await uploadChunk(backend, 'uint8', Uint8Array.from(itemCounts, Math.sign)));
  const catalogue = { userCounts: split.profile.userCounts.read(), itemCounts, trained };
  const known =
    split.validation && split.test
      ? await session.resident('known items', split.key, async (kept) =>
          kept.own(await backend.uploadCsr({ ...split.known, values: undefined })),
        )
      : trainedOn;
  const usable = (test: RankingTest | undefined): RankingTest | undefined =>
    test?.users.length ? test : undefined;
  return {
    catalogue,
    test: split.test && new RankingTest(split.test, known, catalogue),
    validation: usable(split.validation && new RankingTest(split.validation, trainedOn, catalogue)),
  };
}

export const implicitAls = defineAnalysis(descriptor, async (context, parameters) => {
  const { backend, scope } = context;
  const { factors, lambda, top, alpha, confidence } = parameters;
  const split = splitOf(context, parameters);
  if (split.least < 0)
    throw new InputError(`Implicit ALS needs values of 0 or more, and the ratings include ${split.least}.`);
  const matrix = await residentTrainingMatrix(context, [split.key, alpha, confidence], () =>
    context.views.confidenceWeights(split, parameters),
  );
  const { catalogue, test, validation } = await prepareTests(context, split, matrix.byUser);
  if (parameters.earlyStopping && !validation) {
    throw new InputError(
      'Every validation row has a new user or item, so there is nothing to stop early on.',
    );
  }
  const gram = scope.own(await backend.allocate('float32', factors * factors));

  const { model, history, keptIteration, arithmetic, leakedRows } = await train<ImplicitPoint>(context, {
    parameters,
    split,
    shape: { users: split.train.rows, items: split.train.columns, factors, biases: false, mean: 0 },
    alternation: new Alternation(backend, matrix, solverSettings(parameters, true), gram),
    measure: async (current, earlier) => {
      const { precision, recall, ndcg } = test
        ? await test.score(backend, current, top, test.historyUsers)
        : UNRANKED;
      const validated = await validation?.score(backend, current, top, validation.historyUsers);
      const loss = await implicitLoss(backend, current, matrix.byUser, lambda, gram);
      requireDescent(loss, earlier, split.train.entries);
      return { loss, precision, recall, ndcg, ...(validated && { validationNdcg: validated.ndcg! }) };
    },
    validationLoss: (point) => -point.validationNdcg!,
  });

  const popular = (against: RankingTest): Promise<Ranking> =>
    withScope(backend, async (own) =>
      against.score(
        backend,
        await popularityModel(backend, own, split.train.rows, catalogue.itemCounts),
        top,
        against.users,
      ),
    );
  const { loss, validationNdcg } = history.find(({ iteration }) => iteration === keptIteration)!;
  return {
    ...(test ? await rankAll(context, model, top, test, catalogue) : { ...UNRANKED, diagnostics: null }),
    loss,
    ...(validation && { validationNdcg }),
    history,
    keptIteration,
    arithmetic,
    coldRows: test?.coldRows ?? 0,
    leakedRows,
    trainRows: split.train.entries,
    validationRows: split.validation?.entries ?? 0,
    testRows: split.test?.entries ?? 0,
    testUsers: test?.users.length ?? 0,
    historyUsers: test?.historyUsers.length ?? 0,
    baselines: test
      ? { popular: await context.resident('popularity baseline', [split.key, top], () => popular(test)) }
      : null,
  };
});
