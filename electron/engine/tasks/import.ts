import type { Tasks } from './task.ts';

export const importTasks = {} satisfies Tasks;
