import type { Progress } from '../../common/progress.ts';
import type { Outcome } from '../../common/rpc/call.ts';

export type ToWorker =
  | { type: 'task'; name: string; input: unknown; cancelWord: Int32Array }
  /** Free what the workspace holds. */
  | { type: 'release' }
  | { type: 'close' };

export type FromWorker =
  | { type: 'progress'; progress: Progress }
  | { type: 'event'; event: unknown }
  | { type: 'ended'; outcome: Outcome };
