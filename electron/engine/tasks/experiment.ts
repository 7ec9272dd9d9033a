import type { Tasks } from './task.ts';

export const experimentTasks = {} satisfies Tasks;
