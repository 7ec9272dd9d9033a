import type { Tasks } from './task.ts';

export const miningTasks = {} satisfies Tasks;
