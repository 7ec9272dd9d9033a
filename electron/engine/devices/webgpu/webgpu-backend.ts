// Makes a Backend of a WebGPU device, wherever that is, by adding the steps that need the host's memory.
import type { Backend } from '../../../common/backend/backend.ts';
import { withComposedOps } from '../../../common/backend/composed-ops.ts';
import type { CancelFlag } from '../../../common/cancel-flag.ts';
import { InputError, WeftError } from '../../../common/errors.ts';
import type { DeviceKernels, GpuFacts, GpuOptions } from '../../../webgpu/device-kernels.ts';
import { nativeReleaser } from '../native/addon.ts';
import { Host } from '../native/host.ts';
import { openCpu } from '../native/native-backend.ts';
import { openDawn } from './dawn.ts';
import { hostRanking } from './host-ranking.ts';
import { transfers } from './transfers.ts';

export type WebGpuSource = (options: GpuOptions) => Promise<DeviceKernels>;

export interface WebGpuOptions extends GpuOptions {
  threads?: number;
  gpu?: number;
}

export interface WebGpuBackend extends Backend {
  readonly facts: GpuFacts;
}

let source: WebGpuSource = openDawn;

/** Says where this thread finds WebGPU, if not in Dawn. */
export function setWebGpuSource(open: WebGpuSource): void {
  source = open;
}

/** WEFT_WEBGPU holds any of `default-limits`, `no-features` and `binding=BYTES`, with commas between. */
function forcedOptions(): GpuOptions {
  const options: GpuOptions = {};
  for (const word of process.env.WEFT_WEBGPU?.split(',').filter(Boolean) ?? []) {
    if (word === 'default-limits') options.defaultLimits = true;
    else if (word === 'no-features') options.noFeatures = true;
    else if (/^binding=\d+$/.test(word)) options.bindingBytes = Number(word.split('=')[1]);
    else
      throw new InputError(`WEFT_WEBGPU takes default-limits, no-features and binding=BYTES, not "${word}".`);
  }
  return options;
}

/** Rejects with an error that says why when WebGPU cannot be used. */
export async function openWebGpu({
  threads,
  gpu = 0,
  ...options
}: WebGpuOptions = {}): Promise<WebGpuBackend> {
  if (gpu > 0) throw new WeftError('device', `WebGPU offers one adapter, so there is no GPU ${gpu}`);
  const device = await source({ ...forcedOptions(), ...options });
  const { facts } = device;
  const host = new Host(threads);
  const hostSteps = new Set<string>();
  let watched: CancelFlag | undefined;
  let cpu: Backend | undefined;
  const moves = transfers(device, () => watched?.throwIfCancelled());
  const backend = withComposedOps({
    ...device,
    ...moves,
    ...hostRanking(device, moves, host, hostSteps),
    name: 'webgpu',
    device: facts.software ? `${facts.device} (software)` : facts.device,
    hostSteps,
    native(step) {
      hostSteps.add(step);
      (cpu ??= openCpu({ threads })).watch(watched);
      return cpu.native(step);
    },
    // What the host made for this backend is the addon's to release.
    release: (resource) => (typeof resource?.handle === 'string' ? device : nativeReleaser).release(resource),
    watch(cancel) {
      watched = cancel;
      host.watch(cancel);
      cpu?.watch(cancel);
      device.watch(cancel);
    },
    close() {
      device.close();
      host.close();
      cpu?.close();
    },
  });
  return { ...backend, facts };
}
