import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Resource } from '../../../common/backend/handles.ts';
import { Scope } from '../../../common/backend/scope.ts';
import { WeftError } from '../../../common/errors.ts';
import { addonFile } from '../../../system/package-root.ts';

type Addon = Record<string, (device: Resource | undefined, fields: object, isQueued: boolean) => unknown>;

/** Makes a Backend method out of the addon's function of that name. */
export type Operation = <Fields extends object, Result>(name: string) => (fields: Fields) => Promise<Result>;

let addon: Addon | undefined;

/** The devices that a call does not wait for. */
const queueing = new Set<Resource | undefined>();

/** Call this on the main thread before starting workers, so that the addon outlives them all. */
export function loadAddon(): Addon {
  if (addon) return addon;
  const file = addonFile();
  if (!existsSync(file)) throw new WeftError('internal', `${file} is missing. Run "npm run build" first.`);
  return (addon = createRequire(import.meta.url)(file) as Addon);
}

/** The addon checks the fields; native/binding says what each function returns. */
export function callAddon<Result = undefined>(
  name: string,
  device: Resource | undefined,
  fields: object = {},
): Result {
  return loadAddon()[name]!(device, fields, queueing.has(device)) as Result;
}

export async function withoutWaiting<T>(device: Resource, body: () => Promise<T>): Promise<T> {
  queueing.add(device);
  return body().finally(() => queueing.delete(device));
}

export const nativeReleaser = {
  release(resource: Resource): void {
    callAddon('release', undefined, { resource });
  },
};

/** As `withScope`, for work on the host that never waits. */
export function withHostScope<T>(body: (scope: Scope) => T): T {
  const scope = new Scope(nativeReleaser);
  try {
    return body(scope);
  } finally {
    scope.release();
  }
}
