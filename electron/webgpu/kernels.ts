import { alsOps } from './als/index.ts';
import type { DeviceKernels, GpuEntry, GpuOptions } from './device-kernels.ts';
import { memoryOps } from './memory-ops.ts';
import { miningOps } from './mining/index.ts';
import type { Gpu } from './runtime/gpu.ts';
import { openGpu } from './runtime/open-gpu.ts';
import { samplingOps } from './sampling/sampling-ops.ts';
import { denseOps } from './tensor/dense-ops.ts';
import { segmentOps } from './tensor/segment-ops.ts';
import { sparseOps } from './tensor/sparse-ops.ts';

type Operation = (fields: never) => Promise<unknown>;

/** An operation may return before the device has done its work, but never far before. */
function paced<Ops extends Record<keyof Ops, Operation>>(gpu: Gpu, operations: Ops): Ops {
  const entries = Object.entries<Operation>(operations).map(([name, operation]) => [
    name,
    async (fields: never) => {
      gpu.throwIfStopped();
      const result = await operation(fields);
      await gpu.commands.keepUp();
      return result;
    },
  ]);
  return Object.fromEntries(entries) as Ops;
}

function kernelsOn(gpu: Gpu): DeviceKernels {
  return {
    facts: gpu.facts,
    watch: (cancel) => gpu.watch(cancel),
    close: () => gpu.close(),
    ...memoryOps(gpu),
    ...paced(gpu, miningOps(gpu)),
    ...paced(gpu, alsOps(gpu)),
    ...paced(gpu, { ...sparseOps(gpu), ...segmentOps(gpu), ...denseOps(gpu), ...samplingOps(gpu) }),
  };
}

/** Rejects with the code `device`, and the reason, when there is no adapter to use. */
export async function openDeviceKernels(
  entry: GpuEntry | undefined,
  options: GpuOptions,
): Promise<DeviceKernels> {
  return kernelsOn(await openGpu(entry, options));
}
