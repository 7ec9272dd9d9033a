import type { BrowserWindow } from 'electron';
import type { RunQueue } from '../engine/runs/run-queue.ts';

const HIDDEN = -1;
const INDETERMINATE = 2;

/** Shows the running run's progress on the window's icon. */
export function showProgressInTaskbar(window: BrowserWindow, runs: RunQueue): void {
  let shown = HIDDEN;
  runs.onLive((live) => {
    const fraction = live?.progress?.fraction;
    const next = !live ? HIDDEN : fraction === undefined ? INDETERMINATE : Math.round(100 * fraction) / 100;
    if (next !== shown && !window.isDestroyed()) window.setProgressBar((shown = next));
  });
}
