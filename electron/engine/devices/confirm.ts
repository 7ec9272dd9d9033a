import type { Backend } from '../../common/backend/backend.ts';
import { withScope } from '../../common/backend/scope.ts';

/** Waits for all that the device has been given. Throws if any of it failed, or if the device is lost. */
export async function confirm(backend: Backend): Promise<void> {
  // The others report a failure from the operation that had it.
  if (backend.name !== 'webgpu') return;
  await withScope(backend, async (scope) => backend.read(scope.own(await backend.allocate('int32', 1))));
}

export async function confirmed<T>(backend: Backend, work: Promise<T>): Promise<T> {
  const result = await work;
  await confirm(backend);
  return result;
}
