import assert from 'node:assert/strict';
import { afterAll, beforeAll, it } from 'vitest';
import { allocateModel } from '../../electron/analyses/recommenders/factors/model-arrays.ts';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { openBackend } from '../../electron/engine/devices/backends.ts';
import { Sandbox } from '../support/sandbox.ts';
import { describeOnNative, leastLimit, runWith, skewedRatings } from '../support/scale-cases.ts';
import { seeded } from '../support/seeded.ts';

/** Sums of errors are taken in another order. All else is equal. */
function assertAlike(found, expected, where = 'result') {
  if (typeof expected === 'number')
    return assert.ok(
      Math.abs(found - expected) <= 1e-6 * Math.abs(expected),
      `${where}: ${found}, not ${expected}`,
    );
  if (typeof expected !== 'object' || expected === null) return assert.equal(found, expected, where);
  assert.deepEqual(Object.keys(found), Object.keys(expected), where);
  for (const key of Object.keys(expected)) assertAlike(found[key], expected[key], `${where}.${key}`);
}

const models = {
  explicit: ['als', { factors: 6, iterations: 2 }],
  'explicit, exact and stopping early': [
    'als',
    { factors: 4, iterations: 2, biases: false, solver: 'exact', earlyStopping: true },
  ],
  'explicit in float32, with no test': [
    'als',
    { factors: 3, iterations: 2, arithmetic: 'float32', testFraction: 0 },
  ],
  implicit: [
    'implicit-als',
    { factors: 8, iterations: 2, top: 3, validationFraction: 0.02, testFraction: 0.02 },
  ],
};

describeOnNative('ALS past one device', (backend) => {
  const sandbox = new Sandbox({ backend });
  let ratings;
  beforeAll(() => void (ratings = sandbox.addRatings(skewedRatings(12_000, 300, 1))));
  afterAll(() => sandbox.close());

  const factorsOf = ({ id }) =>
    sandbox.read((reader) =>
      ['user', 'item'].map((side) =>
        Buffer.from(reader.run(id).arrays.open(`${side}-factors`, 'float32').read().buffer),
      ),
    );

  function assertSameRun(found, expected) {
    assertAlike(found.result, expected.result);
    const wanted = factorsOf(expected);
    assert.ok(
      factorsOf(found).every((table, side) => table.equals(wanted[side])),
      'The factors differ',
    );
  }

  for (const [name, model] of Object.entries(models)) {
    it(`gives one device's factors in the least memory, in more, and on several: ${name}`, async () => {
      const run = (more) => runWith(sandbox, more, ratings, ...model);
      const whole = await run({});
      assert.equal(whole.backend.estimate.outOfCore, false);
      const least = await leastLimit(sandbox, {}, ratings, ...model);
      for (const memoryLimit of [least, least + 500_000]) {
        const limited = await run({ memoryLimit });
        assert.equal(limited.backend.estimate.outOfCore, true);
        assertSameRun(limited, whole);
      }
      assertSameRun(await run({ devices: [0, 0] }), whole);
      assertSameRun(await run({ devices: [0, 0, 0], memoryLimit: least }), whole);
    });
  }

  it('estimates the peak within a factor of two', async () => {
    for (const model of [
      ['als', { factors: 40, iterations: 1 }],
      ['implicit-als', { factors: 20, iterations: 1, testFraction: 0.02 }],
    ]) {
      sandbox.workspace.close();
      const { estimate, peakBytes } = (await runWith(sandbox, {}, ratings, ...model)).backend;
      const ratio = estimate.deviceBytes / peakBytes[0];
      assert.ok(
        ratio >= 1 && ratio < 2,
        `${model[0]}: ${estimate.deviceBytes} for a peak of ${peakBytes[0]}`,
      );
    }
  });

  it('exchanges factors through the host where devices cannot reach each other', async () => {
    const whole = await runWith(sandbox, {}, ratings, ...models.explicit);
    process.env.WEFT_PEER_TO_PEER = 'off';
    try {
      assertSameRun(await runWith(sandbox, { devices: [0, 0, 0] }, ratings, ...models.explicit), whole);
    } finally {
      delete process.env.WEFT_PEER_TO_PEER;
      sandbox.workspace.close();
    }
  });

  it('gives the same answers on small tables of any shape, with more devices than rows too', async () => {
    const random = seeded(7);
    const pick = (most) => 1 + Math.floor(most * random());
    for (let trial = 0; trial < 8; trial++) {
      const table = sandbox.addRatings(skewedRatings(trial < 2 ? 2 : pick(200), pick(60) + 2, trial));
      const model = [trial % 2 ? 'implicit-als' : 'als', { factors: pick(20), iterations: 2 }];
      const devices = Array(pick(4)).fill(0);
      const memoryLimit = await leastLimit(sandbox, { devices }, table, ...model);
      const whole = await runWith(sandbox, {}, table, ...model);
      assertSameRun(await runWith(sandbox, { devices, memoryLimit }, table, ...model), whole);
    }
  });

  it('makes room for a run by dropping what the last one kept', async () => {
    const small = ['als', { factors: 1, iterations: 1 }];
    const large = ['als', { factors: 64, iterations: 1, seed: 2 }];
    const memoryLimit = await leastLimit(sandbox, {}, ratings, ...large);
    const outOfCore = [];
    for (const model of [small, large, small])
      outOfCore.push((await runWith(sandbox, { memoryLimit }, ratings, ...model)).backend.estimate.outOfCore);
    assert.deepEqual(outOfCore, [false, true, false]);
  });

  it('stops every device on a cancel, and then runs again', async () => {
    const more = { devices: [0, 0], memoryLimit: await leastLimit(sandbox, {}, ratings, ...models.explicit) };
    const cancel = new CancelFlag();
    const report = ({ stage }) => stage.startsWith('Iteration 2') && cancel.cancel();
    await assert.rejects(runWith(sandbox, more, ratings, ...models.explicit, { cancel, report }), {
      code: 'cancelled',
    });
    const again = await runWith(sandbox, more, ratings, ...models.explicit);
    assertSameRun(again, await runWith(sandbox, {}, ratings, ...models.explicit));
  });

  it('splits rows by entries, and shows partners a write that came between operations', async () => {
    const team = new Sandbox({ backend, devices: [0, 0, 0] });
    try {
      await team.withSession(
        team.addRatings(skewedRatings(3000, 300, 2)),
        async ({ backend: device, views, dataset, scope }) => {
          const host = views.ratings(dataset, 'last');
          const matrix = scope.own(
            await device.scale.blockCsr({ matrix: host, keepBytes: 50_000, blockBytes: 20_000 }),
          );
          for (const { entries, streamedBlocks } of matrix.shards) {
            assert.ok(Math.abs((3 * entries) / host.entries - 1) < 0.03);
            assert.ok(streamedBlocks > 2);
          }
          const model = await allocateModel(device, scope, {
            users: host.rows,
            items: host.columns,
            factors: 1,
            biases: true,
            mean: 0,
          });
          const absoluteError = (bias) =>
            host.values.read().reduce((sum, value) => sum + Math.abs(value - bias), 0);
          const target = model.items.biases;
          const source = scope.own(await device.allocate('float32', host.columns));
          const writers = [
            (values) => device.write(target, 0, values),
            () => device.copy(source, target),
            () => device.convert({ source, target }),
            () => device.elementwise({ operation: 'add', left: source, right: 0, result: target }),
          ];
          for (const [bias, write] of [...writers, ...writers].entries()) {
            const values = new Float32Array(host.columns).fill(bias);
            await device.write(source, 0, values);
            await write(values);
            assert.equal((await device.predictionErrors({ matrix, model })).absolute, absoluteError(bias));
          }
        },
      );
    } finally {
      team.close();
    }
  });

  it('refuses an allocation past the limit, and names the sizes', async () => {
    const { backend: device } = await openBackend({ backend, memoryLimit: 1_000_000 });
    try {
      const first = await device.allocate('uint8', 600_000);
      await assert.rejects(device.allocate('uint8', 400_001), {
        code: 'out-of-memory',
        message: 'The memory limit of 1 MB leaves no room for 400 kB more, with 600 kB in use',
      });
      device.release(first);
      device.release(await device.allocate('uint8', 1_000_000));
    } finally {
      device.close();
    }
  });
});
