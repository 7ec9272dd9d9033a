// While Dawn waits for the device, it polls on every turn of the event loop, and so takes a whole core. Short naps
// between the turns give that core back. They grow with the wait, so a quick operation is hardly delayed.
import type { DeviceKernels } from '../../../webgpu/device-kernels.ts';

const LONGEST_NAP_MS = 1;
const NAP_SHARE = 1 / 32;
const never = new Int32Array(new SharedArrayBuffer(4));

function napUntil(work: Promise<unknown>): Promise<unknown> {
  const since = performance.now();
  const nap = (): void => {
    Atomics.wait(never, 0, 0, Math.min(LONGEST_NAP_MS, (performance.now() - since) * NAP_SHARE));
    next = setImmediate(nap);
  };
  let next = setImmediate(nap);
  return work.finally(() => clearImmediate(next));
}

export function withNaps(kernels: DeviceKernels): DeviceKernels {
  const entries = Object.entries(kernels).map(([name, member]: [string, unknown]) => {
    if (typeof member !== 'function') return [name, member];
    const napping = (...input: unknown[]): unknown => {
      const result: unknown = member(...input);
      return result instanceof Promise ? napUntil(result) : result;
    };
    return [name, napping];
  });
  return Object.fromEntries(entries) as DeviceKernels;
}
