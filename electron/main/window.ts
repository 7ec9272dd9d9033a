import { app, BrowserWindow, nativeTheme } from 'electron';
import path from 'node:path';
import { palettes } from '../common/charts/palette.ts';
import { packageRoot } from '../system/package-root.ts';
import { iconFile } from './help.ts';
import { lastPlace, rememberPlace } from './window-place.ts';

export function createWindow(placeFile: string): BrowserWindow {
  const { bounds, maximized } = lastPlace(placeFile);
  const window = new BrowserWindow({
    title: 'Weft',
    ...bounds,
    icon: iconFile,
    minWidth: 900,
    minHeight: 560,
    backgroundColor: palettes[nativeTheme.shouldUseDarkColors ? 'dark' : 'light'].background,
    webPreferences: {
      preload: path.join(packageRoot, 'out', 'preload', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
      devTools: !app.isPackaged,
    },
  });
  if (maximized) window.maximize();
  rememberPlace(window, placeFile);
  window.on('page-title-updated', (event) => event.preventDefault());
  // The project and its runs live in this process, so a crashed page loses nothing by loading again.
  window.webContents.on('render-process-gone', (_, { reason }) => {
    if (reason === 'crashed' || reason === 'oom' || reason === 'killed') window.reload();
  });
  return window;
}
