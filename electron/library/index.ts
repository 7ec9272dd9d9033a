// What `import … from 'weft'` gives. docs/reference/library.md is its manual.
import { backendChoiceSchema } from '../common/backend/device.ts';
import * as inThread from '../engine/api/in-thread.ts';
import { publicBackend } from './backend.ts';
import { parseOptions } from './checks.ts';
import { LibraryProject } from './project.ts';
import type { Availability, Backend, BackendOptions, Project, WorkOptions } from './types.ts';

export { WeftError } from '../common/errors.ts';
export type * from './types.ts';

/** Opens a `.weft` file, or without one starts an empty project. Close it when you are done. */
export function openProject(file?: string, options: WorkOptions = {}): Promise<Project> {
  return LibraryProject.open(file, options);
}

/** Opens a device for the calling thread, which the native operations hold until they end. */
export async function openBackend(options: BackendOptions = {}): Promise<Backend> {
  return publicBackend(await inThread.openDevice(parseOptions(backendChoiceSchema, options)));
}

/** Which backends this machine has, and why it lacks the others. */
export function listBackends(): Promise<Availability[]> {
  return inThread.listBackends();
}
