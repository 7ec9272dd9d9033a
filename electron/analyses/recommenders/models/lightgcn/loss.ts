import { randomWord } from '../../../../common/random-word.ts';
import { product, reshape, scaleRows, softplus } from '../../networks/autograd/dense.ts';
import { minimiseSquares, minimiseSum } from '../../networks/autograd/loss.ts';
import { addToRows, gatherRows, sliceRows } from '../../networks/autograd/rows.ts';
import { edgeScore, pool } from '../../networks/autograd/sparse.ts';
import type { Tape, Tensor } from '../../networks/autograd/tape.ts';
import type { MessageGraph, Neighbourhood } from '../../networks/graph/message-graph.ts';
import { pairMatrix } from '../../networks/graph/pairs.ts';
import type { Ratings, RatingsTable } from '../../networks/views.ts';

/** A user who has nearly every item may be left with one of their own. */
const MOST_DRAWS = 16;

export interface LightSettings {
  layers: number;
  lambda: number;
  negatives: number;
}

type Contests = Pick<Ratings, 'users' | 'items'>;

export interface Interactions {
  table: RatingsTable;
  graph: MessageGraph;
  /** The items that have a training row. */
  candidates: Int32Array;
}

/** For each of `users`, a random item that they do not have. */
function drawNegatives(
  { table, candidates }: Omit<Interactions, 'graph'>,
  users: Int32Array,
  seed: number,
): Int32Array {
  const negatives = new Int32Array(users.length);
  let open = users.map((_, at) => at);
  for (let draw = 0; draw < MOST_DRAWS && open.length > 0; draw++) {
    const drawSeed = randomWord(seed, draw);
    const drawn = open.map(
      (at) => (negatives[at] = candidates[randomWord(drawSeed, at) % candidates.length]!),
    );
    const found = table.find(
      open.map((at) => users[at]!),
      drawn,
    );
    open = open.filter((_, place) => found[place]! >= 0);
  }
  return negatives;
}

/** The sum of the layers x + A·x + A²·x + …, nested as x + A·(x + A·(…)) so that each hop is read once. */
async function propagate(tape: Tape, { hops }: Neighbourhood, embeddings: Tensor): Promise<Tensor> {
  let sum = embeddings;
  for (const { matrix, weights, targets } of hops) {
    const own = await sliceRows(tape, embeddings, 0, targets);
    sum = await addToRows(tape, await pool(tape, matrix, sum, weights), 0, own);
  }
  return sum;
}

/** For each of the batch, its user and its item, and then its user again with each item that is drawn against it. */
export function contestsOf(
  interactions: Omit<Interactions, 'graph'>,
  batch: Ratings,
  negatives: number,
  seed: number,
): Contests {
  const users = new Int32Array(batch.users.length * (negatives + 1));
  for (let at = 0; at < users.length; at++) users[at] = batch.users[Math.floor(at / (negatives + 1))]!;
  const items = drawNegatives(interactions, users, seed);
  batch.items.forEach((item, at) => (items[at * (negatives + 1)] = item));
  return { users, items };
}

/** Scores the contests from a graph that lacks the batch. `used` is each embedding × the root of its part in them. */
export async function scoreBatch(
  tape: Tape,
  graph: MessageGraph,
  { layers, negatives }: LightSettings,
  table: Tensor,
  batch: Ratings,
  contests: Contests,
): Promise<Record<'scores' | 'used', Tensor>> {
  const around = await graph.around(tape, { ...contests, layers, leftOut: batch });
  const embeddings = around.nodes ? await gatherRows(tape, table, around.nodes) : table;
  const sums = await propagate(tape, around, embeddings);
  const { userRows } = around;
  const itemRows = around.itemRows.map((row) => around.users + row);
  const toMeans = await tape.filled(around.users, (layers + 1) ** -2);
  const users = await scaleRows(tape, await sliceRows(tape, sums, 0, around.users), toMeans);
  const pairs = await pairMatrix(tape, { rows: users.rows, columns: sums.rows }, userRows, itemRows);

  const uses = new Float32Array(sums.rows);
  for (let at = 0; at < itemRows.length; at++) {
    const isOwn = at % (negatives + 1) === 0;
    uses[itemRows[at]!]! += isOwn ? 1 : 1 / negatives;
    if (isOwn) uses[userRows[at]!]!++;
  }
  const own = await sliceRows(tape, embeddings, 0, sums.rows);
  return {
    scores: reshape(await edgeScore(tape, pairs, users, sums), batch.users.length),
    used: await scaleRows(tape, own, await tape.constant(uses.map(Math.sqrt))),
  };
}

/** Multiplying by it takes a row's first value from each of the others. */
async function lessTheFirst(tape: Tape, others: number): Promise<Tensor> {
  const values = new Float32Array((others + 1) * others).fill(-1, 0, others);
  for (let other = 0; other < others; other++) values[(other + 1) * others + other] = 1;
  return { values: await tape.constant(values), rows: others + 1, width: others };
}

/** Bayesian personalised ranking: the mean of −ln σ(a user's item's score − another item's), with a penalty. */
export async function lightLoss(
  tape: Tape,
  interactions: Interactions,
  settings: LightSettings,
  embeddings: Tensor,
  batch: Ratings,
): Promise<void> {
  const { lambda, negatives } = settings;
  const contests = contestsOf(interactions, batch, negatives, tape.nextSeed());
  const { scores, used } = await scoreBatch(tape, interactions.graph, settings, embeddings, batch, contests);
  const shortfalls = await product(tape, scores, await lessTheFirst(tape, negatives));
  await minimiseSum(tape, await softplus(tape, shortfalls), 1 / shortfalls.values.length);
  await minimiseSquares(tape, used, (0.5 * lambda) / scores.rows);
}
