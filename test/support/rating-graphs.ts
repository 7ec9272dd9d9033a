import { withBufferPool } from '../../electron/analyses/recommenders/networks/autograd/buffer-pool.ts';
import { withTape } from '../../electron/analyses/recommenders/networks/autograd/tape.ts';
import { openGraphs } from '../../electron/analyses/recommenders/networks/graph/open-graph.ts';
import { seeded } from './seeded.ts';

const BOUNDS = Float32Array.of(1.5, 2.5);
const numbers = (length) => Array.from({ length }, (_, at) => at);

/** Ratings from 1 to 3, in order, with a code for each id. The last user and the last item have none. */
export function randomRatings(users, items, seed = 3) {
  const random = seeded(seed);
  const rows = numbers(users - 1).flatMap((user) =>
    numbers(items - 1).flatMap((item) =>
      random() < 0.6 ? [[user, item, 1 + Math.floor(3 * random())]] : [],
    ),
  );
  return { rows, users, items };
}

export function batchOf(rows) {
  const column = (at) => rows.map((row) => row[at]);
  return {
    users: Int32Array.from(column(0)),
    items: Int32Array.from(column(1)),
    values: Float32Array.from(column(2)),
  };
}

/** Gives `body` the graph of all the ratings, their table, the session, and `pass(training, body)` for a tape. */
export function withRatingGraph(sandbox, { rows, users, items }, choice, body) {
  const dataset = sandbox.addRatings(rows, { users: numbers(users), items: numbers(items) });
  return sandbox.withSession(dataset, async (session) => {
    const whole = { split: 'random', testFraction: 0, validationFraction: 0, merge: 'last', seed: 1 };
    const { train } = await openGraphs(session, session.views.split(session.dataset, whole), {
      fanOut: 'all',
      layers: 2,
      aggregator: 'sum',
      bounds: BOUNDS,
      ...choice,
    });
    return withBufferPool(session.backend, (pool) =>
      body({ ...session, ...train, pass: (training, work) => withTape(pool, training, work) }),
    );
  });
}

/** For each node, its `{ node, level }` neighbours. The users come first. */
export function neighbourLists({ rows, users, items }) {
  const lists = Array.from({ length: users + items }, () => []);
  for (const [user, item, rating] of rows) {
    lists[user].push({ node: users + item, level: rating - 1 });
    lists[users + item].push({ node: user, level: rating - 1 });
  }
  return lists;
}

/** Two kinds of user and of item, each kind of user rating its own kind of item 4 or 5 and the other 1 or 2. */
export function twoTastes({ users = 80, items = 40, onlyLiked = false } = {}) {
  const random = seeded(9);
  return numbers(users).flatMap((user) =>
    numbers(items).flatMap((item) => {
      const likes = user % 2 === item % 2;
      if (random() > (onlyLiked ? 0.5 * likes : 0.1 + 0.1 * (user % 5))) return [];
      return [[`u${user}`, `i${item}`, (likes ? 4 : 1) + Math.floor(2 * random())]];
    }),
  );
}
