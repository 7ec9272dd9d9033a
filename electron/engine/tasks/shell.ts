import { listBackends } from '../backends.ts';
import { writeSample } from '../generate/samples.ts';
import type { Tasks } from './task.ts';

export const shellTasks = { devices: () => listBackends(), writeSample } satisfies Tasks;
