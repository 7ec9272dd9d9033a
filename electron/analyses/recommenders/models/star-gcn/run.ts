import { withScope } from '../../../../common/backend/scope.ts';
import type { Run } from './spec.ts';
import type { ExplicitResult } from '../../evaluate/results.ts';
import { ratingBaselines } from '../../evaluate/rating-baselines.ts';
import { diagnoseRatings } from '../../evaluate/rating-diagnostics.ts';
import { ratedPart, ratingErrors } from '../../evaluate/rating-errors.ts';
import { layoutOf, loadPart } from '../../least-squares/layout.ts';
import { saveCounts, saveModel } from '../../factors/model-arrays.ts';
import { requireRatings, rowCounts, splitOf } from '../../split/split.ts';
import type { RatingsProfile, RatingsSplit, SplitChoice } from '../../split/views.ts';
import type { Session } from '../../../analysis.ts';
import { placeEdges } from '../../../place.ts';
import { withBufferPool } from '../../networks/autograd/buffer-pool.ts';
import { withTape } from '../../networks/autograd/tape.ts';
import { saveWeights } from '../../networks/autograd/weights.ts';
import { levelBounds } from '../../networks/graph/levels.ts';
import { embeddingShape } from '../../networks/graph/message-graph.ts';
import { openGraphs } from '../../networks/graph/open-graph.ts';
import { train } from '../../networks/train.ts';
import { embed } from './embed.ts';
import { starLoss } from './loss.ts';
import { blockShapes } from './network.ts';

const EMBEDDING_SPREAD = 0.1;
const GRADIENT_CLIP = 1;

/** From the rows that the kept model has as edges, which include the validation part. */
function baselinesOf(
  session: Session,
  split: RatingsSplit,
  merge: SplitChoice['merge'],
  profile: RatingsProfile,
): Promise<ExplicitResult['baselines']> {
  const { backend, views, dataset } = session;
  const { known: ratings, test } = split;
  const key = [split.key, 'known'];
  const shape = { users: ratings.rows, items: ratings.columns, factors: 0, biases: true, mean: profile.mean };
  return session.resident('rating baselines', key, () =>
    withScope(backend, async (scope) => {
      const layout = await layoutOf(
        backend,
        { ...split, train: ratings, validation: undefined },
        { ...shape, earlyStopping: false },
        'spareBytes',
      );
      const byUser = scope.own(await loadPart(backend, ratings, 'byUser', layout));
      const byItem = scope.own(
        await (layout
          ? loadPart(backend, views.transposed(dataset, merge, split, ratings, key), 'byItem', layout)
          : backend.transpose({ matrix: byUser })),
      );
      return ratingBaselines(
        backend,
        { byUser, byItem },
        shape,
        await ratedPart(backend, scope, scope.own(await loadPart(backend, test!, 'test', layout)), profile),
      );
    }),
  );
}

export const run: Run = async (context, parameters) => {
  const { backend, arrays } = context;
  requireRatings(context, parameters, 'LightGCN');
  const split = splitOf(context, parameters);
  const { mean } = split.profile;
  const bounds = levelBounds(split.train.values!);
  const settings = { ...parameters, mean, deviation: split.profile.deviation || 1 };
  const { train: training, known } = await openGraphs(context, split, {
    ...parameters,
    layers: parameters.blocks,
    bounds,
  });
  const { fitted, test, validation } = await context.resident('graph held out', split.key, async (scope) => ({
    fitted: { matrix: scope.own(await placeEdges(context, split.train)) },
    test:
      split.test &&
      (await ratedPart(backend, scope, scope.own(await placeEdges(context, split.test)), known.table)),
    validation:
      split.validation &&
      (await ratedPart(
        backend,
        scope,
        scope.own(await placeEdges(context, split.validation)),
        training.table,
      )),
  }));
  const users = split.train.rows;

  const { weights, history, keptIteration, stepsPerEpoch } = await train(
    context,
    { ...parameters, clip: GRADIENT_CLIP, decays: { embeddings: parameters.lambda / split.train.entries } },
    {
      table: training.table,
      shapes: {
        embeddings: embeddingShape(training.graph, parameters.embedding, EMBEDDING_SPREAD),
        ...blockShapes(parameters, bounds.length + 1),
      },
      loss: (tape, current, batch) => starLoss(tape, training.graph, settings, current, batch),
      measure: async (pool, current) => ({
        ...(await withTape(pool, undefined, async (tape) => {
          const { model } = await embed(tape, known.graph, users, settings, current);
          return {
            trainRmse: (await ratingErrors(backend, model, fitted)).rmse,
            testRmse: test ? (await ratingErrors(backend, model, test)).rmse : null,
          };
        })),
        ...(validation && {
          validationRmse: await withTape(pool, undefined, async (tape) => {
            const { model } = await embed(tape, training.graph, users, settings, current);
            return (await ratingErrors(backend, model, validation)).rmse;
          }),
        }),
      }),
      validationLoss: (point) => point.validationRmse!,
    },
  );

  context.report({ stage: 'Evaluating', fraction: 1 });
  const { trainRmse, testRmse, validationRmse } = history[keptIteration - 1]!;
  const evaluation = await withBufferPool(backend, (pool) =>
    withTape(pool, undefined, async (tape) => {
      const { model, forNewUsers } = await embed(tape, known.graph, users, settings, weights);
      await saveModel(backend, model, arrays);
      saveCounts(known.table, arrays);
      const network = Object.fromEntries(Object.entries(weights).filter(([name]) => name !== 'embeddings'));
      await saveWeights(backend, { ...network, ...forNewUsers }, arrays);
      return {
        intercept: model.mean,
        trainMae: (await ratingErrors(backend, model, fitted)).mae,
        testMae: test ? (await ratingErrors(backend, model, test)).mae : null,
        ...(test
          ? await diagnoseRatings(context, model, test, split.test!, known.table)
          : { coldRows: 0, testUsers: 0, diagnostics: null }),
      };
    }),
  );
  return {
    trainRmse,
    testRmse,
    ...(validation && { validationRmse }),
    ...evaluation,
    history,
    keptIteration,
    stepsPerEpoch,
    arithmetic: 'float32' as const,
    mean,
    deviation: settings.deviation,
    levelBounds: [...bounds],
    leakedRows: context.views.leakedRows(context.dataset, parameters, split, []),
    ...rowCounts(split),
    baselines: test ? await baselinesOf(context, split, parameters.merge, known.table) : null,
  };
};
