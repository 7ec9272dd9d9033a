import { afterAll, expect, it } from 'vitest';
import { runModel } from '../../../electron/analyses/recommenders/run-model.ts';
import { als } from '../../../electron/analyses/recommenders/models/als/spec.ts';
import { MappedArray } from '../../../electron/engine/devices/native/mapped-array.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { sparseRatings } from '../../support/sparse-ratings.ts';
import { popularModel } from '../../../electron/analyses/recommenders/models/popular/model.ts';

const sandbox = new Sandbox();
afterAll(() => sandbox.close());

it('measures a model of ratings that has no faster way to its errors than its scores', async () => {
  const dataset = sandbox.addRatings(sparseRatings());
  const given = { validationFraction: 0.2 };
  const { result: byAls } = await sandbox.run(dataset, 'als', given);
  const meanOnly = {
    async train({ backend }, { train, profile }) {
      const { topK } = popularModel(backend, train.rows, profile.itemCounts.read());
      const scorer = { topK, score: async (users) => new Float32Array(users.length).fill(profile.mean) };
      return { lend: (_part, use) => use(scorer), finish: async () => ({}) };
    },
  };
  const result = await sandbox.withSession(dataset, (session) => {
    const arrays = {
      create: (_, dtype, shape) =>
        MappedArray.allocate(
          dtype,
          shape.reduce((a, b) => a * b),
        ),
    };
    const context = { ...session, arrays, checkpoints: { latest() {} } };
    return runModel(context, { task: 'rating' }, meanOnly, als.parameters.parse(given));
  });
  expect(als.result.parse(result).history).toEqual([]);
  expect(result.baselines).toEqual(byAls.baselines);
  expect(result.testRmse).toBeCloseTo(byAls.baselines.mean.rmse, 5);
  expect(result.testMae).toBeCloseTo(byAls.baselines.mean.mae, 5);
  expect(result.validationRmse).toBeGreaterThan(1);
});
