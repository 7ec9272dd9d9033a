import type { DeviceCsr } from '../../../../common/backend/handles.ts';
import type { Run } from './spec.ts';
import type { ImplicitResult } from '../../evaluate/results.ts';
import type { AlsLayout } from '../../least-squares/memory.ts';
import type { Session } from '../../../analysis.ts';
import { Alternation } from '../../least-squares/alternation.ts';
import { implicitLoss, requireDescent } from './loss.ts';
import { catalogueOf, rankAll, rankPopular, UNRANKED } from '../../evaluate/rank-all.ts';
import { RankingTest, usableValidation, type Catalogue } from '../../evaluate/ranking-test.ts';
import { layoutOf, loadPart } from '../../least-squares/layout.ts';
import { rankingRidge } from '../../least-squares/ridge.ts';
import { solverSettings } from '../../least-squares/solver-settings.ts';
import { requireCounts, rowCounts, splitOf } from '../../split/split.ts';
import { train } from '../../least-squares/train.ts';
import { trainingMatrixIn } from '../../least-squares/training-matrix.ts';
import type { RatingsSplit } from '../../split/views.ts';

type ImplicitPoint = Omit<ImplicitResult['history'][number], 'iteration'>;

async function prepareTests(
  session: Session,
  split: RatingsSplit,
  trainedOn: DeviceCsr,
  layout: AlsLayout | undefined,
  includeSeen: boolean,
): Promise<{ catalogue: Catalogue; test?: RankingTest; heldOut?: RankingTest }> {
  const { backend } = session;
  const catalogue = await catalogueOf(session, split.profile);
  const known =
    split.validation && split.test && !includeSeen
      ? await session.resident('known items', [split.key, layout], async (kept) =>
          kept.own(await loadPart(backend, { ...split.known, values: undefined }, 'known', layout)),
        )
      : trainedOn;
  return {
    catalogue,
    test: split.test && new RankingTest(split.test, includeSeen ? undefined : known, catalogue),
    heldOut:
      split.validation && new RankingTest(split.validation, includeSeen ? undefined : trainedOn, catalogue),
  };
}

export const run: Run = async (context, parameters) => {
  const { backend, scope } = context;
  const { factors, top, alpha, confidence, includeSeen } = parameters;
  const split = splitOf(context, parameters);
  requireCounts(split);
  const ridge = rankingRidge(context, split, parameters);
  const layout = await layoutOf(backend, split, parameters);
  const matrix = await trainingMatrixIn(
    context,
    { split, merge: parameters.merge, layout },
    [split.key, alpha, confidence],
    () => context.views.confidenceWeights(split, parameters),
  );
  const { catalogue, test, heldOut } = await prepareTests(context, split, matrix.byUser, layout, includeSeen);
  const validation = usableValidation(heldOut, parameters.earlyStopping);
  const gram = scope.own(await backend.allocate('float32', factors * factors));

  const { model, history, keptIteration, arithmetic, leakedRows } = await train<ImplicitPoint>(context, {
    parameters,
    split,
    shape: { users: split.train.rows, items: split.train.columns, factors, biases: false, mean: 0 },
    alternation: new Alternation(backend, matrix, solverSettings(parameters, ridge), gram),
    measure: async (current, earlier) => {
      const { precision, recall, ndcg } = test
        ? await test.score(backend, current, top, test.historyUsers)
        : UNRANKED;
      const validated = await validation?.score(backend, current, top, validation.historyUsers);
      const loss = await implicitLoss(backend, current, matrix.byUser, ridge.lambda, gram);
      requireDescent(loss, earlier, split.train.entries);
      return { loss, precision, recall, ndcg, ...(validated && { validationNdcg: validated.ndcg! }) };
    },
    validationLoss: (point) => -point.validationNdcg!,
  });

  const { loss, validationNdcg } = history.find(({ iteration }) => iteration === keptIteration)!;
  return {
    ...(test ? await rankAll(context, model, top, test, catalogue) : { ...UNRANKED, diagnostics: null }),
    loss,
    ...(validation && { validationNdcg }),
    history,
    keptIteration,
    arithmetic,
    ...ridge,
    repeatRows: split.repeatRows,
    coldRows: test?.coldRows ?? 0,
    leakedRows,
    ...rowCounts(split),
    testUsers: test?.users.length ?? 0,
    historyUsers: test?.historyUsers.length ?? 0,
    baselines: test
      ? {
          popular: await context.resident('popularity baseline', [split.key, top], () =>
            rankPopular(backend, top, test),
          ),
        }
      : null,
  };
};
