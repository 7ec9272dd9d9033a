import type { BrowserWindow } from 'electron';
import type { Api } from '../engine/api/api.ts';

const HIDDEN = -1;
const INDETERMINATE = 2;

/** Shows the running run's progress on the window's icon. */
export function showProgressInTaskbar(window: BrowserWindow, api: Api): void {
  let shown = HIDDEN;
  api.onLive((live) => {
    const fraction = live?.progress?.fraction;
    const next = !live ? HIDDEN : fraction === undefined ? INDETERMINATE : Math.round(100 * fraction) / 100;
    if (next !== shown && !window.isDestroyed()) window.setProgressBar((shown = next));
  });
}
