import type { Monitor } from '../../../common/progress.ts';
import type { Workspace } from '../../runs/workspace.ts';

export interface TaskContext {
  monitor: Monitor;
  /** This worker's own, kept from one task to the next. */
  workspace: Workspace;
  /** Sends plain data to the caller's `onEvent`. Unlike progress, none is dropped. */
  emit(event: unknown): void;
}

/** Functions that run in a worker. Their input and output are copied between threads, so both are plain data. */
export type Tasks = Record<string, (input: never, context: TaskContext) => unknown>;
