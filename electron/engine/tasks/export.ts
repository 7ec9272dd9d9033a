import type { Tasks } from './task.ts';

export const exportTasks = {} satisfies Tasks;
