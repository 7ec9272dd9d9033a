// Holds out a share of the edges, ranks each vertex's non-neighbours in what is left, and scores the lists as a
// recommender's are scored: a vertex is a user, and the neighbours that it lost are its held-out items.
import { rowLengths, type HostCsr } from '../../../common/arrays.ts';
import type { TopLists } from '../../../common/backend/als-ops.ts';
import { InputError } from '../../../common/errors.ts';
import { formatPercent, formatQuantity } from '../../../common/format.ts';
import { randomWord } from '../../../common/random-word.ts';
import type { Session } from '../../analysis.ts';
import { RowReader } from '../../recommenders/evaluate/entries.ts';
import { includesSorted, RankingTally } from '../../recommenders/evaluate/ranking-metrics.ts';
import { evenSample } from '../../recommenders/evaluate/ranking-test.ts';
import { intervalsOf, pairedDifference, type UserFigures } from '../../recommenders/evaluate/user-figures.ts';
import { orderBy } from '../vertices/order.ts';
import { methodSchema, methodTitles, worthOf, type Method } from './methods.ts';
import type { Evaluation, Parameters } from './spec.ts';

/** Past so many two-step paths for each method, a sample of the vertices is ranked, though no fewer than the next. */
const MOST_PATHS = 2 ** 29;
const LEAST_RANKED = 2000;
/** A product is called for this many vertices at once, which is enough to keep every thread busy. */
const PAGE = 2048;

/** Lists for these vertices, end to end. Each has two places more than are scored: one may go to the vertex itself. */
type Ranker = (vertices: Int32Array, length: number) => TopLists;

interface Test {
  session: Session;
  kept: HostCsr;
  degrees: Int32Array;
  lost: RowReader;
  vertices: Int32Array;
  top: number;
  seed: number;
}

/** Many pairs tie, and the order of the file must earn nothing, so a tiny random factor orders equal scores. */
function byMethod(
  { session, kept, degrees, seed }: Test,
  method: Method,
  use: (rank: Ranker) => UserFigures,
): UserFigures {
  const [worths, scales] = [new Float32Array(degrees.length), new Float32Array(degrees.length)];
  for (let vertex = 0; vertex < degrees.length; vertex++) {
    worths[vertex] = worthOf(method, degrees[vertex]!);
    scales[vertex] = 1 + (randomWord(seed, vertex) >>> 22) * 2 ** -23;
  }
  const { views } = session;
  return views.withColumnValues(kept, worths, (left) =>
    use((rows, k) => views.topProducts({ left, right: kept, skip: kept, rows, k, scales })),
  );
}

/** The baseline: every vertex is offered those with the most neighbours. */
function byDegree({ kept, degrees }: Test): Ranker {
  const [order, rows] = [orderBy(degrees, 'descending'), new RowReader(kept)];
  return (vertices, length) => {
    const items = new Int32Array(vertices.length * length).fill(-1);
    vertices.forEach((vertex, place) => {
      const own = rows.columnsOf(vertex);
      for (let at = 0, found = 0; at < order.length && found < length; at++)
        if (!includesSorted(own, order[at]!)) items[place * length + found++] = order[at]!;
    });
    return { items, scores: new Float32Array(items.length).map((_, at) => -(at % length)) };
  };
}

function measure(
  { degrees, lost, vertices, top }: Test,
  rank: Ranker,
  onProgress: (fraction: number) => void,
): UserFigures {
  const tally = new RankingTally(top, degrees.length);
  const [rows, length] = [new Int32Array(vertices.length), top + 2];
  const [recall, ndcg, hitRate] = [0, 1, 2].map(() => new Float32Array(vertices.length)) as [
    Float32Array,
    Float32Array,
    Float32Array,
  ];
  for (let first = 0; first < vertices.length; first += PAGE) {
    onProgress(first / vertices.length);
    const some = vertices.subarray(first, first + PAGE);
    const lists = rank(some, length);
    some.forEach((vertex, at) => {
      const [items, scores] = [
        lists.items.subarray(at * length, (at + 1) * length),
        lists.scores.subarray(at * length, (at + 1) * length),
      ];
      const itself = items.indexOf(vertex);
      if (itself >= 0)
        for (const list of [items, scores]) list.copyWithin(itself, itself + 1)[length - 1] = -1;
      const relevant = lost.columnsOf(vertex);
      const outcome = tally.add({ items, scores }, relevant);
      const place = first + at;
      [rows[place], recall[place], ndcg[place], hitRate[place]] = [
        relevant.length,
        outcome.recall,
        outcome.ndcg,
        outcome.hitRate,
      ];
    });
  }
  return { users: vertices, rows, values: { recall, ndcg, hitRate } };
}

export function evaluateLinks(session: Session, { method, top, holdOut, seed }: Parameters): Evaluation {
  const { dataset, views, cancel } = session;
  session.report({ stage: 'Holding out edges' });
  const graph = views.simpleGraph(dataset);
  const { kept, heldOut } = views.holdOutEdges(graph, holdOut, seed);
  if (heldOut.entries === 0)
    throw new InputError(
      `${formatPercent(holdOut)} of the ${formatQuantity(graph.entries / 2, 'edge')} of ${dataset.record.name} left none to test on. Hold out a larger share, or ask for the links of one vertex.`,
    );
  const [degrees, lostEdges] = [rowLengths(kept), rowLengths(heldOut)];
  const losers = lostEdges.map((_, vertex) => vertex).filter((vertex) => lostEdges[vertex]! > 0);
  const paths = degrees.reduce((sum, degree) => sum + degree * degree, 1);
  const vertices = evenSample(
    losers,
    Math.max(LEAST_RANKED, Math.floor((losers.length * MOST_PATHS) / paths)),
  );
  const test: Test = { session, kept, degrees, lost: new RowReader(heldOut), vertices, top, seed };

  const methods = methodSchema.options;
  const measured = methods.map((one, at) =>
    byMethod(test, one, (rank) =>
      measure(test, rank, (done) =>
        session.report({ stage: `Ranking by ${methodTitles[one]}`, fraction: (at + done) / methods.length }),
      ),
    ),
  );
  const baseline = measure(test, byDegree(test), () => cancel.throwIfCancelled());
  const rows = [...measured, baseline].map((figures, at) => {
    const { recall, ndcg, hitRate } = intervalsOf(figures);
    return {
      method: methods[at] ?? ('most-connected' as const),
      recall: recall!.mean,
      low: recall!.low,
      high: recall!.high,
      ndcg: ndcg!.mean,
      hitRate: hitRate!.mean,
    };
  });
  const chosen = methods.indexOf(method);
  return {
    recall: rows[chosen]!.recall,
    ndcg: rows[chosen]!.ndcg,
    beatsBaseline: pairedDifference('recall', [measured[chosen]!, baseline])!.low > 0,
    heldOutEdges: heldOut.entries / 2,
    testVertices: losers.length,
    rankedVertices: vertices.length,
    methods: rows,
  };
}
