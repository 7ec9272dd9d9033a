import assert from 'node:assert/strict';
import { withBufferPool } from '../../../electron/analyses/recommenders/networks/autograd/buffer-pool.ts';
import { withTape } from '../../../electron/analyses/recommenders/networks/autograd/tape.ts';
import { withScope } from '../../../electron/common/backend/scope.ts';

/**
 * Holds the tape's gradient of `loss(tape)` to central differences, for each of the named `tensors`: at every
 * value, or at about `most` of them. Every pass has the same seed, and so the same masks and samples.
 */
export function checkGradients(
  backend,
  tensors,
  loss,
  { step = 1 / 128, tolerance = 2e-3, most = Infinity } = {},
) {
  return withScope(backend, (scope) =>
    withBufferPool(backend, async (pool) => {
      const training = { seed: 11, loss: scope.own(await backend.allocate('float32', 1)) };
      const lossAt = async ({ values }, at, value) => {
        await backend.write(values, at, Float32Array.of(value));
        await backend.write(training.loss, 0, Float32Array.of(0));
        await withTape(pool, training, loss);
        return (await backend.read(training.loss))[0];
      };
      const gradients = {};
      // The second pass runs on the arrays that the first left behind.
      for (let pass = 0; pass < 2; pass++) {
        await withTape(pool, training, async (tape) => {
          await loss(tape);
          await tape.backward();
          for (const [name, tensor] of Object.entries(tensors)) {
            assert.ok(tape.gradientOf(tensor), `${name} has no gradient`);
            gradients[name] = await backend.read(tape.gradientOf(tensor));
          }
        });
      }
      for (const [name, tensor] of Object.entries(tensors)) {
        const [values, gradient] = [await backend.read(tensor.values), gradients[name]];
        const largest = Math.max(...gradient.map(Math.abs));
        assert.ok(largest > 0, `the gradient of ${name} is all zeros`);
        const stride = Math.ceil(values.length / Math.min(most, values.length));
        for (
          let at = gradient.findIndex((slope) => Math.abs(slope) === largest) % stride;
          at < values.length;
          at += stride
        ) {
          const slopeWith = async (change) =>
            ((await lossAt(tensor, at, values[at] + change)) -
              (await lossAt(tensor, at, values[at] - change))) /
            (2 * change);
          const agrees = (slope) => Math.abs(slope - gradient[at]) <= tolerance * Math.max(1, largest);
          let slope = await slopeWith(step);
          // The step may have crossed the corner of a ReLU or a maximum.
          if (!agrees(slope)) slope = await slopeWith(step / 8);
          await backend.write(tensor.values, at, values.subarray(at, at + 1));
          assert.ok(
            agrees(slope),
            `${name}[${at}]: the tape gives ${gradient[at]}, and differences ${slope}`,
          );
        }
      }
    }),
  );
}
