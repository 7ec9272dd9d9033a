import type { Monitor } from '../../../common/progress.ts';

/** Turns bytes moved into a monitor's progress, and heeds its cancel. */
export function byteMeter(monitor: Monitor, stage: string, total: number): (bytes: number) => void {
  let done = 0;
  return (bytes) => {
    monitor.cancel.throwIfCancelled();
    done += bytes;
    monitor.report({ stage, fraction: Math.min(1, done / Math.max(1, total)) });
  };
}
