import type { Monitor } from '../../../common/progress.ts';

/** Turns bytes moved into a monitor's progress, between two fractions of the whole task, and heeds its cancel. */
export function byteMeter(
  monitor: Monitor,
  stage: string,
  total: number,
  [from, to]: [number, number] = [0, 1],
): (bytes: number) => void {
  let done = 0;
  return (bytes) => {
    monitor.cancel.throwIfCancelled();
    done += bytes;
    monitor.report({ stage, fraction: from + (to - from) * Math.min(1, done / Math.max(1, total)) });
  };
}
