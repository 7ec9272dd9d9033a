import type { Backend } from '../../common/backend/backend.ts';
import {
  backendNameSchema,
  type Availability,
  type BackendChoice,
  type BackendName,
  type BackendUse,
} from '../../common/backend/device.ts';
import { InputError, toFailure } from '../../common/errors.ts';
import { loadAddon } from './native/addon.ts';
import { hostCapacityBytes } from './native/host.ts';
import { listCards, openCpu, openCuda } from './native/native-backend.ts';
import { openWebGpu, type WebGpuBackend } from './webgpu/webgpu-backend.ts';

const openers: Record<BackendName, (choice: BackendChoice) => Backend | Promise<Backend>> = {
  cuda: openCuda,
  webgpu: ({ backend, threads, gpu, memoryLimit }) =>
    openWebGpu({ threads, gpu, memoryBytes: memoryLimit, allowSoftware: backend === 'webgpu' }),
  cpu: ({ devices, ...choice }) =>
    openCpu({ ...choice, devices: choice.backend === 'cpu' ? devices : undefined }),
  spark() {
    throw new InputError('Spark takes whole runs of ALS and of counts. This needs another backend.');
  },
};
const fastestFirst = backendNameSchema.exclude(['spark']).options;

export interface OpenBackend {
  backend: Backend;
  use: BackendUse;
}

/** `auto` takes the fastest backend that opens. One that is asked for by name never falls back. */
export async function openBackend(choice: BackendChoice): Promise<OpenBackend> {
  const passedOver: BackendUse['passedOver'] = [];
  for (const name of choice.backend === 'auto' ? fastestFirst : [choice.backend]) {
    try {
      const backend = await openers[name](choice);
      return { backend, use: { name, device: backend.device, passedOver } };
    } catch (error) {
      const failure = toFailure(error);
      if (['input', 'internal', 'cancelled'].includes(failure.code)) throw error;
      passedOver.push({ name, reason: failure.message });
    }
  }
  throw new InputError(
    passedOver.map(({ name, reason }) => `The ${name} backend is not available. ${reason}.`).join(' '),
  );
}

async function probe(name: BackendName): Promise<Availability> {
  try {
    const backend = await openers[name]({ backend: name });
    backend.close();
    const software = name === 'webgpu' && (backend as WebGpuBackend).facts.software;
    const cards =
      name === 'cuda'
        ? listCards()
        : name === 'cpu' && [{ name: backend.device, memoryBytes: hostCapacityBytes() }];
    return {
      name,
      available: true,
      reason: null,
      device: backend.device,
      ...(cards && { cards }),
      ...(software && { software }),
    };
  } catch (error) {
    const { code, message } = toFailure(error);
    if (code === 'cancelled') throw error;
    return { name, available: false, reason: message, device: null };
  }
}

/** Opening a GPU takes up to a second, so call this in a worker. */
export async function listBackends(names: readonly BackendName[] = fastestFirst): Promise<Availability[]> {
  // A missing addon is a broken installation, not an unavailable device.
  loadAddon();
  const found: Availability[] = [];
  for (const name of names) found.push(await probe(name));
  return found;
}
