import type { HostCsr } from '../../../../common/arrays.ts';
import type { FactorModel } from '../../../../common/backend/als-ops.ts';
import type { Run } from './spec.ts';
import { catalogueOf, rankAll, rankPopular, UNRANKED } from '../../evaluate/rank-all.ts';
import { RankingTest, usableValidation, type Catalogue } from '../../evaluate/ranking-test.ts';
import { saveCounts, saveModel } from '../../factors/model-arrays.ts';
import { rowCounts, splitOf } from '../../split/split.ts';
import type { Session } from '../../../analysis.ts';
import { placeEdges } from '../../../place.ts';
import { withBufferPool, type BufferPool } from '../../networks/autograd/buffer-pool.ts';
import { countingTo } from '../../networks/autograd/rows.ts';
import { withTape } from '../../networks/autograd/tape.ts';
import { saveWeights, type Weights } from '../../networks/autograd/weights.ts';
import { embeddingShape } from '../../networks/graph/message-graph.ts';
import { openGraphs, type OpenGraph } from '../../networks/graph/open-graph.ts';
import { train } from '../../networks/train.ts';
import type { RatingsTable } from '../../networks/views.ts';
import { embed, type Embedded } from './embed.ts';
import { lightLoss } from './loss.ts';

const EMBEDDING_SPREAD = 0.1;

async function rankingTest(
  session: Session,
  heldOut: HostCsr,
  table: RatingsTable,
  includeSeen: boolean,
): Promise<[RankingTest, Catalogue]> {
  const seen = includeSeen
    ? undefined
    : session.scope.own(await placeEdges(session, { ...table.matrix, values: undefined }));
  const catalogue = await catalogueOf(session, table);
  return [new RankingTest(heldOut, seen, catalogue), catalogue];
}

export const run: Run = async (context, parameters) => {
  const { backend, arrays } = context;
  const { factors, layers, top, includeSeen } = parameters;
  const split = splitOf(context, parameters);
  const choice = { ...parameters, aggregator: 'sum', bounds: new Float32Array() } as const;
  const { train: training, known } = await openGraphs(context, split, choice);
  const [test, catalogue] = split.test
    ? await rankingTest(context, split.test, known.table, includeSeen)
    : [];
  const [heldOut] = split.validation
    ? await rankingTest(context, split.validation, training.table, includeSeen)
    : [];
  const validation = usableValidation(heldOut, parameters.earlyStopping);
  const itemCounts = training.table.itemCounts.read();
  const interactions = {
    ...training,
    candidates: countingTo(itemCounts.length).filter((item) => itemCounts[item]),
  };

  const withModel = <T>(
    pool: BufferPool,
    { graph }: OpenGraph,
    weights: Weights,
    body: (embedded: Embedded) => Promise<T>,
  ): Promise<T> =>
    withTape(pool, undefined, async (tape) =>
      body(await embed(tape, graph, split.train.rows, layers, weights.embeddings!)),
    );
  const scorer = (against: RankingTest) => (embedded: { model: FactorModel }) =>
    against.score(backend, embedded.model, top, against.historyUsers);

  const { weights, history, keptIteration, stepsPerEpoch } = await train(context, parameters, {
    table: training.table,
    shapes: { embeddings: embeddingShape(training.graph, factors, EMBEDDING_SPREAD) },
    loss: (tape, current, batch) => lightLoss(tape, interactions, parameters, current.embeddings!, batch),
    async measure(pool, current, loss) {
      const { precision, recall, ndcg } = test
        ? await withModel(pool, known, current, scorer(test))
        : UNRANKED;
      const validated = validation && (await withModel(pool, training, current, scorer(validation)));
      return { loss, precision, recall, ndcg, ...(validated && { validationNdcg: validated.ndcg! }) };
    },
    validationLoss: (point) => -point.validationNdcg!,
  });

  const ranking = await withBufferPool(backend, (pool) =>
    withModel(pool, known, weights, async (embedded) => {
      await saveModel(backend, embedded.model, arrays);
      saveCounts(known.table, arrays);
      await saveWeights(backend, { 'item-messages': await embedded.messages() }, arrays);
      return test
        ? rankAll(context, embedded.model, top, test, catalogue!)
        : { ...UNRANKED, diagnostics: null };
    }),
  );
  const { loss, validationNdcg } = history[keptIteration - 1]!;
  return {
    ...ranking,
    loss,
    ...(validation && { validationNdcg }),
    history,
    keptIteration,
    stepsPerEpoch,
    arithmetic: 'float32' as const,
    repeatRows: split.repeatRows,
    coldRows: test?.coldRows ?? 0,
    leakedRows: context.views.leakedRows(context.dataset, parameters, split, []),
    ...rowCounts(split),
    testUsers: test?.users.length ?? 0,
    historyUsers: test?.historyUsers.length ?? 0,
    baselines: test ? { popular: await rankPopular(backend, top, test) } : null,
  };
};
