import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, it } from 'vitest';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { encodeNpyHeader } from '../../electron/engine/project/storage/npy.ts';
import { describeOnBackends, isSoftware } from '../support/backends.ts';
import { describeWithData, readJson, readNumberedRows } from '../support/real-data.ts';
import { sparseRatings } from '../support/sparse-ratings.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';
import { describeInSoakIf, itInSoakIf } from '../support/tiers.ts';

function near(found, expected, tolerance) {
  assert.ok(Math.abs(found - expected) <= tolerance, `${found} is not within ${tolerance} of ${expected}`);
}

/** A tenth of the least that the generator makes, for a software adapter. */
function lowRankRatings() {
  const random = seeded(9);
  const tastes = (count) => Array.from({ length: count }, () => [random() - 0.5, random() - 0.5]);
  const items = tastes(400);
  return tastes(300).flatMap(([a, b], user) =>
    items.flatMap(([c, d], item) =>
      random() < 0.3 ? [[user, item, 3 + 4 * (a * c + b * d) + random()]] : [],
    ),
  );
}

function declareTests(backend, { split }) {
  const slow = isSoftware(backend);
  let sandbox;
  beforeAll(() => {
    sandbox = new Sandbox({ backend });
  });
  afterAll(() => sandbox.close());

  const factorsOf = (run, box = sandbox) =>
    box.read((reader) =>
      ['user-factors', 'item-factors'].map((name) => reader.run(run.id).arrays.open(name, 'float32').read()),
    );
  const generated = (box = sandbox) =>
    slow ? box.addRatings(lowRankRatings()) : box.addWorkload('netflix-shaped', { share: 0.004 });

  function loadSplit(name) {
    const rows = readNumberedRows(`ratings/${name}/split/train.tsv`);
    const items = [...new Set(rows.map(([, item]) => Number(item)))].sort((a, b) => a - b);
    const testDataset = sandbox.addRatings(readNumberedRows(`ratings/${name}/split/test.tsv`)).id;
    return { train: sandbox.addRatings(rows, { items }), testDataset };
  }

  function traceStart(train, { factors, lambda, scale }) {
    const random = seeded(1);
    const values = Float64Array.from({ length: train.summary.items * factors }, () => scale * random());
    const startFactors = path.join(sandbox.project.folder, 'start.npy');
    writeFileSync(
      startFactors,
      Buffer.concat([encodeNpyHeader('float64', [train.summary.items, factors]), Buffer.from(values.buffer)]),
    );
    return { factors, lambda, startFactors, solver: 'exact', iterations: 10 };
  }

  function declareRealDataTests() {
    it('reaches the reference errors on ml-latest-small', async () => {
      const { train, testDataset } = loadSplit('ml-latest-small');
      const { result } = await sandbox.run(train, 'als', { testDataset });
      near(result.testRmse, 0.835, 0.003);
      near(result.baselines.mean.rmse, 1.0312, 1e-4);
      assert.ok(result.baselines.biases.rmse > result.testRmse && result.baselines.biases.rmse < 0.88);
      const hasHalves = await sandbox.withSession(
        train,
        async (session) => backend === 'cuda' || session.backend.facts?.f16,
      );
      assert.equal(result.arithmetic, hasHalves ? 'float16' : 'float32');
      for (const [parameters, expected] of slow
        ? []
        : [
            [{ lambda: 0.1 }, 0.8437],
            [{ lambda: 0.1, biases: false }, 0.8779],
            [{ lambda: 0.1, factors: 100 }, 0.8406],
          ])
        near(
          (await sandbox.run(train, 'als', { testDataset, ...parameters })).result.testRmse,
          expected,
          0.003,
        );

      for (const groups of Object.values(result.diagnostics)) {
        near(
          Math.sqrt(groups.reduce((sum, { rows, rmse }) => sum + rows * rmse ** 2, 0) / result.testRows),
          result.testRmse,
          1e-6,
        );
      }
      assert.deepEqual(
        result.diagnostics.byRating.map(({ least }) => least),
        [0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5],
      );
      assert.equal(result.diagnostics.byItemActivity[0].rows, result.coldRows);
    });

    it('follows the float64 traces with the exact solver: explicit', async () => {
      const trace = readJson('ratings/traces.json').explicit;
      const { train, testDataset } = loadSplit('ml-latest-small');
      for (const biases of slow ? [true] : [false, true]) {
        const expected = biases ? trace.biased : trace.plain;
        const { result } = await sandbox.run(train, 'als', {
          ...traceStart(train, trace),
          testDataset,
          biases,
        });
        expected.forEach(({ trainRmse, testRmse }, at) => {
          near(result.history[at].trainRmse, trainRmse, 1e-4);
          near(result.history[at].testRmse, testRmse, 1e-4);
        });
      }
    });

    itInSoakIf(slow)('follows the float64 traces with the exact solver: implicit', async () => {
      const trace = readJson('ratings/traces.json').implicit;
      const { train, testDataset } = loadSplit('lastfm-2k');
      const { result } = await sandbox.run(train, 'implicit-als', {
        ...traceStart(train, trace),
        testDataset,
      });
      trace.loss.forEach((loss, at) => near(result.history[at].loss / loss, 1, 1e-4));
      near(result.recall, trace.recallAt10, 5e-4);
      near(result.ndcg, trace.ndcgAt10, 5e-4);
      near(result.precision, trace.precisionAt10, 5e-4);
    });

    itInSoakIf(slow)('ranks lastfm-2k as well as the reference, by default', async () => {
      const { train, testDataset } = loadSplit('lastfm-2k');
      const { result, parameters } = await sandbox.run(train, 'implicit-als', { testDataset });
      assert.deepEqual([parameters.factors, result.ridgeExponent, parameters.iterations], [64, 0.5, 15]);
      assert.ok(
        result.recall >= 0.212 && result.ndcg >= 0.268,
        `recall ${result.recall}, NDCG ${result.ndcg}`,
      );
      near(result.baselines.popular.recall, 0.0698, 2e-4);
      // The reference puts equally popular items in the order of their ids.
      near(result.baselines.popular.ndcg, 0.0802, 1e-3);
    });
  }
  // In small bindings these take a software adapter minutes.
  describeInSoakIf(slow && split)('at size', () => {
    describeWithData('on real data', declareRealDataTests);

    it('has the right implicit loss on a diagonal whose cells pass 2^31', async () => {
      const size = 50_000;
      const dataset = sandbox.addRatings(Array.from({ length: size }, (_, at) => [at, at]));
      const run = await sandbox.run(dataset, 'implicit-als', {
        factors: 1,
        lambda: 0.01,
        iterations: 2,
        testFraction: 0,
      });
      const [x, y] = factorsOf(run).map((values) => [...values]);
      const squares = (values) => values.reduce((sum, value) => sum + value * value, 0);
      const observed = x.reduce(
        (sum, value, at) => sum + (1 + Math.LN2) * (1 - value * y[at]) ** 2 - (value * y[at]) ** 2,
        0,
      );
      near(
        run.result.loss / (squares(x) * squares(y) + observed + 0.01 * (squares(x) + squares(y))),
        1,
        1e-6,
      );
    });
  });

  it('descends an implicit loss whose ridge grows with each row’s entries', async () => {
    const rows = sparseRatings();
    const ids = (count) => Array.from({ length: count }, (_, at) => at);
    const dataset = sandbox.addRatings(rows, { users: ids(90), items: ids(85) });
    const ridge = { lambda: 0.3, ridgeExponent: 0.6 };
    const run = await sandbox.run(dataset, 'implicit-als', {
      ...ridge,
      factors: 1,
      iterations: 3,
      testFraction: 0,
    });
    const sides = factorsOf(run);
    const [x, y] = sides;
    let loss = x.reduce((sum, a) => sum + y.reduce((row, b) => row + (a * b) ** 2, 0), 0);
    for (const [user, item, value] of rows)
      loss += (1 + Math.log1p(value)) * (1 - x[user] * y[item]) ** 2 - (x[user] * y[item]) ** 2;
    sides.forEach((table, side) =>
      table.forEach((factor, code) => {
        loss += 0.3 * rows.filter((row) => row[side] === code).length ** 0.6 * factor ** 2;
      }),
    );
    near(run.result.loss / loss, 1, 1e-5);
    assert.ok(run.history.every((point, at) => at === 0 || point.loss < run.history[at - 1].loss));
  });

  it('predicts the training mean for a cold row without biases', async () => {
    const testDataset = sandbox.addRatings([['a', 'y', 5]]).id;
    const { result } = await sandbox.run(
      sandbox.addRatings([
        ['a', 'x', 4],
        ['b', 'x', 2],
      ]),
      'als',
      { testDataset, biases: false },
    );
    assert.deepEqual([result.testRmse, result.coldRows], [2, 1]);
  });

  it('stays finite with more factors than users, no ridge, and ratings near a million', async () => {
    const random = seeded(5);
    const rows = Array.from({ length: 60 }, (_, at) => [
      at % 6,
      Math.floor(random() * 20),
      1e6 + 1000 * random(),
    ]);
    for (const solver of ['cg', 'exact']) {
      for (const biases of [true, false]) {
        const { result } = await sandbox.run(sandbox.addRatings(rows), 'als', { lambda: 0, solver, biases });
        assert.ok(
          result.trainRmse < (solver === 'exact' ? 1 : 300) && Number.isFinite(result.testRmse),
          `${solver} ${biases}: ${result.trainRmse}`,
        );
      }
    }
  });

  it('names the cause when the values overflow', async () => {
    const dataset = sandbox.addRatings([
      ['a', 'x', 3e38],
      ['a', 'y', 3e38],
      ['b', 'x', -3e38],
    ]);
    await assert.rejects(
      sandbox.run(dataset, 'als', { biases: false, testFraction: 0 }),
      /scale the values down/,
    );
  });

  it('changes no factor when a test rating changes', async () => {
    const rows = [
      ['a', 'x', 4],
      ['a', 'y', 1],
      ['b', 'x', 2],
      ['c', 'y', 5],
    ];
    const train = (rating) =>
      sandbox.run(sandbox.addRatings(rows), 'als', {
        testDataset: sandbox.addRatings([['b', 'y', rating]]).id,
      });
    assert.deepEqual(factorsOf(await train(1)), factorsOf(await train(500)));
  });

  it('gives the same factors for a seed, on one thread and on three', async () => {
    for (const analysis of ['als', 'implicit-als']) {
      const found = [];
      for (const [threads, seed] of [
        [1, 7],
        [3, 7],
        [3, 8],
      ]) {
        const box = new Sandbox({ backend, threads });
        found.push(
          factorsOf(await box.run(generated(box), analysis, { factors: 12, iterations: 2, seed }), box),
        );
        box.close();
      }
      assert.deepEqual(found[0], found[1]);
      assert.notDeepEqual(found[1], found[2]);
    }
  });

  it('goes on from an earlier run as if it had not stopped', async () => {
    const dataset = generated();
    const first = await sandbox.run(dataset, 'als', { factors: 8, iterations: 2 });
    const second = await sandbox.run(dataset, 'als', { factors: 8, iterations: 2, startFrom: first.id });
    assert.deepEqual(
      factorsOf(second),
      factorsOf(await sandbox.run(dataset, 'als', { factors: 8, iterations: 4 })),
    );
    await assert.rejects(sandbox.run(dataset, 'als', { factors: 9, startFrom: first.id }), /has 8 factors/);
  });

  it('matches an earlier run’s users and items by id', async () => {
    const random = seeded(2);
    const rows = Array.from({ length: 400 }, (_, at) => [at % 20, Math.floor(at / 20), 1 + 4 * random()]);
    const settings = { factors: 3, testFraction: 0, iterations: 2, arithmetic: 'float32' };
    const first = await sandbox.run(sandbox.addRatings(rows), 'als', settings);
    const goOn = async (given) =>
      (await sandbox.run(sandbox.addRatings(given), 'als', { ...settings, startFrom: first.id })).result
        .trainRmse;
    near(await goOn(rows.toReversed()), await goOn(rows), 1e-5);
  });

  it('stops early on the validation part, and keeps the best model', async () => {
    const dataset = generated();
    const settings = { factors: slow ? 24 : 48, lambda: 0.01, validationFraction: 0.1 };
    const stopped = await sandbox.run(dataset, 'als', {
      ...settings,
      earlyStopping: true,
      patience: 2,
      iterations: 50,
    });
    const { history, keptIteration, validationRmse } = stopped.result;
    assert.equal(history.length, keptIteration + 2);
    assert.equal(validationRmse, Math.min(...history.map((point) => point.validationRmse)));
    assert.deepEqual(
      factorsOf(stopped),
      factorsOf(await sandbox.run(dataset, 'als', { ...settings, iterations: keptIteration })),
    );
  });

  it('begins no iteration after a cancel, and resumes from its checkpoint to the same model', async () => {
    const dataset = generated();
    const settings = { factors: 8, iterations: 6 };
    const cancel = new CancelFlag();
    const iterations = [];
    const record = ({ iteration }) => {
      // Long enough for a checkpoint to fall due.
      if (iteration === 2) Atomics.wait(cancel.word, 0, 0, 2100);
      if (iteration === 3) cancel.cancel();
      iterations.push(iteration);
    };
    await assert.rejects(sandbox.run(dataset, 'als', settings, { cancel, record }), { code: 'cancelled' });
    assert.deepEqual(iterations, [1, 2, 3]);

    const stages = new Set();
    const resumed = await sandbox.execute(sandbox.project.contents.runs.at(-1), {
      report: ({ stage }) => stages.add(stage),
    });
    assert.ok(!stages.has('Iteration 2 of 6') && stages.has('Iteration 6 of 6'));
    const whole = await sandbox.run(dataset, 'als', settings);
    assert.deepEqual([resumed.history, factorsOf(resumed)], [whole.history, factorsOf(whole)]);
  });
}

describeOnBackends('ALS', declareTests, { smallBinding: 1 << 17 });
