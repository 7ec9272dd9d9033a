import assert from 'node:assert/strict';
import { afterAll, it } from 'vitest';
import { Sandbox } from '../support/sandbox.ts';
import { describeOnNative, leastLimit, runWith } from '../support/scale-cases.ts';
import { seeded } from '../support/seeded.ts';

const sampled = { batches: 'sampled', epochs: 1, batchSize: 3000, fanOut: '2', testFraction: 0.1 };
const models = {
  'star-gcn': [{ ...sampled, embedding: 4, hidden: 4, output: 4, factors: 4 }, 'testRmse'],
  lightgcn: [{ ...sampled, factors: 4, layers: 2, negatives: 1 }, 'ndcg'],
};

describeOnNative('a graph in host memory', (backend) => {
  const sandbox = new Sandbox({ backend });
  afterAll(() => sandbox.close());
  const random = seeded(5);
  const below = (count) => Math.floor(count * random());

  for (const [analysis, [parameters, metric]] of Object.entries(models)) {
    it(`trains ${analysis} on sampled batches in less memory than its ratings take`, async () => {
      const rows = Array.from({ length: 60_000 }, () => [below(300), below(500)]);
      const ratings = sandbox.addRatings(
        rows.map(([user, item]) => [user, item, 1 + ((user + below(2)) % 3) + (item % 3)]),
      );
      const whole = await runWith(sandbox, {}, ratings, analysis, parameters);
      const memoryLimit = await leastLimit(sandbox, {}, ratings, analysis, parameters);
      assert.ok(
        memoryLimit < whole.backend.peakBytes[0],
        `${memoryLimit} holds all ${whole.backend.peakBytes} bytes`,
      );
      const { result } = await runWith(sandbox, { memoryLimit }, ratings, analysis, parameters);
      assert.ok(
        Math.abs(result[metric] - whole.result[metric]) < 1e-4,
        `${result[metric]}, not ${whole.result[metric]}`,
      );
      assert.equal(
        JSON.stringify(result.baselines, rounded),
        JSON.stringify(whole.result.baselines, rounded),
      );
    });
  }
});

function rounded(_key, value) {
  return typeof value === 'number' ? value.toFixed(6) : value;
}
