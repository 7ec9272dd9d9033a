import type { Tasks } from './task.ts';

export const datasetTasks = {} satisfies Tasks;
