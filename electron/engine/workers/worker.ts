import { tasks } from '../tasks/index.ts';
import { serveTasks } from './serve-tasks.ts';

serveTasks(tasks);
