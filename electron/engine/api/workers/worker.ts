import { getPriority, setPriority } from 'node:os';
import { serveTasks } from './serve-tasks.ts';

const LOWEST_PRIORITY = 19;

// So that the window is drawn while a run fills every core. Only on Linux does a priority belong to one thread,
// and pass to the threads that it starts.
if (process.versions.electron && process.platform === 'linux') {
  setPriority(Math.min(LOWEST_PRIORITY, getPriority() + 5));
}

serveTasks();
