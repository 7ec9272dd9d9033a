import assert from 'node:assert/strict';
import { it } from 'vitest';
import { parseBytes } from '../../electron/common/memory/parse-bytes.ts';
import { describeOnBackends } from './backends.ts';
import { Sandbox } from './sandbox.ts';
import { seeded } from './seeded.ts';

/** For the backends that can leave data in host memory and use several devices. */
export function describeOnNative(title, body) {
  describeOnBackends(title, (name) => {
    if (name !== 'webgpu') return body(name);
    it('keeps all the data on its one device, and so refuses a run that is larger than the limit', async () => {
      const sandbox = new Sandbox({ backend: name, memoryLimit: 300_000 });
      const run = sandbox.run(sandbox.addRatings(skewedRatings(3000, 100, 1)), 'als', { factors: 2 });
      await assert.rejects(run, /WebGPU cannot leave data in host memory/).finally(() => sandbox.close());
    });
  });
}

/** A run with more in its choice of backend. Whatever its limit, it must have kept to it on every device. */
export async function runWith(sandbox, more, dataset, analysis, parameters, observer) {
  const before = sandbox.choice;
  sandbox.choice = { ...before, ...more };
  try {
    const run = await sandbox.run(dataset, analysis, parameters, observer);
    assert.equal(run.backend.peakBytes.length, more.devices?.length ?? 1);
    for (const peak of run.backend.peakBytes)
      assert.ok(peak <= (more.memoryLimit ?? Infinity), `${peak} bytes were in use`);
    return run;
  } finally {
    sandbox.choice = before;
  }
}

/** The size that a refusal names. */
export async function leastLimit(sandbox, more, dataset, analysis, parameters) {
  const message = await runWith(sandbox, { ...more, memoryLimit: 1 }, dataset, analysis, parameters).then(
    () => assert.fail('A run fitted in one byte'),
    (error) => error.message,
  );
  const [, size] = /needs at least (.+?B) of/.exec(message) ?? assert.fail(message);
  return parseBytes(size);
}

/** Skewed on both sides. Item 0 has every user, which makes its row longer than a GPU solves in one piece. */
export function skewedRatings(users, items, seed) {
  const random = seeded(seed);
  return Array.from({ length: users }, (_, user) => {
    const chosen = new Set([0]);
    for (let draws = Math.floor(2 / (0.01 + random()) + 12 * random()); draws > 0; draws--)
      chosen.add(Math.floor(items * random() ** 2));
    return [...chosen].map((item) => [
      user,
      item,
      1 + ((user % 3) * (item % 3) * 3) / 4 + Math.floor(2 * random()),
    ]);
  }).flat();
}
