import type { Backend } from '../common/backend/backend.ts';
import {
  backendNameSchema,
  type Availability,
  type BackendChoice,
  type BackendName,
  type BackendUse,
} from '../common/backend/device.ts';
import { InputError, toFailure } from '../common/errors.ts';
import { loadAddon } from './native/addon.ts';
import { openCpu, openCuda, type NativeOptions } from './native/native-backend.ts';

const openers: Record<BackendName, (options?: NativeOptions) => Backend> = { cuda: openCuda, cpu: openCpu };
const fastestFirst = backendNameSchema.options;

export interface OpenBackend {
  backend: Backend;
  use: BackendUse;
}

/** `auto` takes the fastest backend that opens. One that is asked for by name never falls back. */
export function openBackend(choice: BackendChoice): OpenBackend {
  const passedOver: BackendUse['passedOver'] = [];
  for (const name of choice.backend === 'auto' ? fastestFirst : [choice.backend]) {
    try {
      const backend = openers[name](choice);
      return { backend, use: { name, device: backend.device, passedOver } };
    } catch (error) {
      const failure = toFailure(error);
      if (failure.code === 'input' || failure.code === 'internal') throw error;
      passedOver.push({ name, reason: failure.message });
    }
  }
  throw new InputError(
    passedOver.map(({ name, reason }) => `The ${name} backend is not available. ${reason}.`).join(' '),
  );
}

/** Opening a GPU takes up to a second, so call this in a worker. */
export function listBackends(): Availability[] {
  // A missing addon is a broken installation, not an unavailable device.
  loadAddon();
  return fastestFirst.map((name) => {
    try {
      const backend = openers[name]();
      backend.close();
      return { name, available: true, reason: null, device: backend.device };
    } catch (error) {
      return { name, available: false, reason: toFailure(error).message, device: null };
    }
  });
}
