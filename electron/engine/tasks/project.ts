import type { Tasks } from './task.ts';

export const projectTasks = {} satisfies Tasks;
