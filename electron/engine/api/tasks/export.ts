import { writeExport } from '../../export/offers.ts';
import type { Tasks } from './task.ts';

export const exportTasks = { write: writeExport } satisfies Tasks;
