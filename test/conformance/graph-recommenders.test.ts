import assert from 'node:assert/strict';
import { afterAll, beforeAll, it } from 'vitest';
import { pairScorer } from '../../electron/analyses/recommenders/questions/pairs.ts';
import { recommend, recommendToNewUser } from '../../electron/analyses/recommenders/questions/recommend.ts';
import { similarItems } from '../../electron/analyses/recommenders/questions/similar.ts';
import { aggregators } from '../../electron/analyses/recommenders/networks/parameters.ts';
import { askModel } from '../support/ask-model.ts';
import { describeOnBackends, isSoftware } from '../support/backends.ts';
import { twoTastes } from '../support/rating-graphs.ts';
import { Sandbox } from '../support/sandbox.ts';
import { assertClose } from '../support/tensors.ts';
import { itInSoakIf } from '../support/tiers.ts';

const STAR = {
  embedding: 8,
  hidden: 16,
  output: 8,
  factors: 4,
  lambda: 0.05,
  dropout: 0.1,
  hiddenDropout: 0,
  reconstruction: 0.01,
  learningRate: 0.02,
  epochs: 30,
};
const LIGHT = { factors: 8, layers: 2, epochs: 10 };
const isHeld = (_, at) => at % 5 === 2;
const kindOf = ({ id }) => Number(id.slice(1)) % 2;

describeOnBackends('Graph recommenders', (backend) => {
  let sandbox;
  beforeAll(() => (sandbox = new Sandbox({ backend, threads: 1 })));
  afterAll(() => sandbox.close());

  function train(analysis, rows, parameters, test = rows.filter(isHeld)) {
    const dataset = sandbox.addRatings(rows.filter((row, at) => !isHeld(row, at)));
    return sandbox.run(dataset, analysis, { testDataset: sandbox.addRatings(test).id, ...parameters });
  }
  const scoresOf = (run, rows) =>
    askModel(sandbox, run, async (model) => {
      const pairs = { users: rows.map(([user]) => user), items: rows.map(([, item]) => item) };
      return (await (await pairScorer(model))(pairs)).map(({ score }) => score);
    });

  it('trains as the CPU does on two threads', async () => {
    const cpu = new Sandbox({ backend: 'cpu', threads: 2 });
    try {
      for (const [analysis, settings, figure] of [
        ['star-gcn', STAR, 'trainRmse'],
        ['lightgcn', LIGHT, 'loss'],
      ]) {
        for (const batches of ['full', 'sampled']) {
          const parameters = { ...settings, batches, epochs: 1, batchSize: 500 };
          const run = async (box) =>
            (await box.run(box.addRatings(twoTastes()), analysis, parameters)).result[figure];
          assertClose(
            [await run(sandbox)],
            [await run(cpu)],
            `${analysis}, ${batches}`,
            backend === 'cpu' ? 0 : 2e-3,
          );
        }
      }
    } finally {
      cpu.close();
    }
  });

  // STAR-GCN's trainings take too long on a software adapter.
  const itTrains = itInSoakIf(isSoftware(backend));

  for (const batches of ['full', 'sampled']) {
    for (const aggregator of batches === 'full' ? aggregators : ['sum']) {
      itTrains(
        `STAR-GCN finds two tastes by ${aggregator} on the ${batches} graph, and a new user's from four ratings`,
        async () => {
          const run = await train('star-gcn', twoTastes(), { ...STAR, aggregator, batches });
          const { testRmse, baselines } = run.result;
          // The noise alone is 0.5.
          assert.ok(testRmse < 0.8 && baselines.biases.rmse > 1.5, `${testRmse}`);
          for (const kind of [0, 1]) {
            const ratings = [0, 1, 2, 3].map((item) => ({
              item: `i${item}`,
              value: item % 2 === kind ? 5 : 1,
            }));
            const { items } = await askModel(sandbox, run, recommendToNewUser, { ratings, top: 36 });
            assert.deepEqual(items.map(kindOf), [...Array(18).fill(kind), ...Array(18).fill(1 - kind)]);
          }
        },
      );
    }

    it(`LightGCN finds two tastes on the ${batches} graph, and explains each score in full`, async () => {
      const run = await train('lightgcn', twoTastes({ onlyLiked: true }), { ...LIGHT, batches });
      assert.ok(run.result.recall > 1.8 * run.result.baselines.popular.recall, `${run.result.recall}`);
      const ratings = ['i1', 'i3'].map((item) => ({ item, value: 1 }));
      const asked = { top: 5, explain: true };
      const newcomer = await askModel(sandbox, run, recommendToNewUser, { ...asked, ratings });
      const member = await askModel(sandbox, run, recommend, { ...asked, user: 'u3' });
      const similar = await askModel(sandbox, run, similarItems, { top: 5, item: 'i1' });
      for (const { items } of [newcomer, member, similar])
        assert.deepEqual(items.map(kindOf), Array(5).fill(1));
      for (const { explanation } of newcomer.items) {
        assert.deepEqual(explanation.because.map(({ id }) => id).sort(), ['i1', 'i3']);
        assertClose([explanation.remainder], [0], 'a new user has no embedding');
      }
      // One of three layers is the user's own.
      for (const { score, explanation } of member.items)
        assert.ok(Math.abs(explanation.remainder) < 0.6 * score);
    });
  }

  itTrains(
    'saves the model that it tested, stops on validation, and learns nothing from a test rating',
    async () => {
      const rows = twoTastes();
      const test = [...rows.filter(isHeld), ['stranger', 'i1', 3], ['u1', 'unheard of', 3]];
      const parameters = { ...STAR, epochs: 200, patience: 15, averaging: 1 };
      const run = await train('star-gcn', rows, parameters, test);
      const { history, keptIteration, validationRmse, testRmse, coldRows } = run.result;
      assert.equal(history.length, keptIteration + 15);
      assert.equal(validationRmse, Math.min(...history.map((point) => point.validationRmse)));
      assert.equal(coldRows, 2);
      const scores = await scoresOf(run, test);
      const squares = scores.reduce((total, score, at) => total + (score - test[at][2]) ** 2, 0);
      assertClose([Math.sqrt(squares / test.length)], [testRmse], 'test RMSE');
      assert.ok(scores.slice(-2).every((score) => Math.abs(score - 3) < 1));

      const other = await train(
        'star-gcn',
        rows,
        parameters,
        test.map(([user, item, rating]) => [user, item, 6 - rating]),
      );
      assert.deepEqual(await scoresOf(other, test), scores);
      const { items } = await askModel(sandbox, run, recommend, { user: 'u4', top: 3, explain: true });
      assert.deepEqual(
        items.map((item) => [kindOf(item), item.explanation]),
        Array(3).fill([0, undefined]),
      );
    },
  );
});
