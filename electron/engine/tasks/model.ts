import type { Tasks } from './task.ts';

export const modelTasks = {} satisfies Tasks;
