import { app, dialog, type BrowserWindow } from 'electron';
import path from 'node:path';
import { toFailure } from '../common/errors.ts';
import { openApi, type Api } from '../engine/api/api.ts';
import type { Dispatcher } from './desk/dispatcher.ts';
import { agrees, type Dialogs, type DocumentState } from './desk/desktop.ts';
import { inLastFolder } from './desk/last-folder.ts';
import { SettingsStore } from './desk/settings-store.ts';
import { nativeDialogs } from './dialogs.ts';
import { relayToPage } from './gpu-relay.ts';
import { movedToX11, setGpuSwitches } from './gpu-switches.ts';
import { openGate } from './ipc-gate.ts';
import { showMenu } from './menu.ts';
import { filesOnCommandLine, receiveOpenedFiles } from './opened-files.ts';
import { confineToPage, PAGE_URL, registerPageScheme, servePage } from './page.ts';
import { showProgressInTaskbar } from './taskbar.ts';
import { restoreTheme } from './theme.ts';
import { createWindow } from './window.ts';

function closeInOrder(window: BrowserWindow, dispatcher: Dispatcher, api: Api): void {
  let closing = false;
  async function close(): Promise<void> {
    if (!(await dispatcher.mayClose())) return;
    window.hide();
    await api.close().finally(() => window.destroy());
  }
  window.on('close', (event) => {
    event.preventDefault();
    if (closing) return;
    closing = true;
    close()
      .catch((error: unknown) =>
        dialog.showErrorBox('Weft could not close the project', toFailure(error).message),
      )
      .finally(() => (closing = false));
  });
}

/** An AppImage's own launcher turns the sandbox off, unasked, where the system forbids it. */
async function mayShowPage(dialogs: Dialogs): Promise<boolean> {
  if (!process.env.APPIMAGE || !app.commandLine.hasSwitch('no-sandbox')) return true;
  return agrees(dialogs, 'Start without the sandbox', {
    type: 'warning',
    message: 'This AppImage was started without its sandbox',
    detail:
      'The sandbox limits the harm that a malicious file could do through the window. Some systems, such as Ubuntu 24.04 and later, forbid it to an AppImage. Install the deb to keep it.',
  });
}

/** Returns a function that brings the window forward and opens files in it. */
async function start(): Promise<(files: string[]) => void> {
  await app.whenReady();
  servePage();
  const userDataFolder = app.getPath('userData');
  const settings = new SettingsStore(userDataFolder);
  restoreTheme(settings);
  const window = createWindow(path.join(userDataFolder, 'window.json'));
  const dialogs = inLastFolder(nativeDialogs(window), path.join(userDataFolder, 'last-folder.json'));
  if (!(await mayShowPage(dialogs))) {
    app.exit(0);
    return () => {};
  }
  const api = openApi({
    workingRoot: path.join(userDataFolder, 'working'),
    relayGpu: relayToPage(window.webContents),
  });

  let recentShown: string | undefined;
  function showDocument({ name, edited, recent }: DocumentState): void {
    if (window.isDestroyed()) return;
    window.setTitle(`${name}${edited ? ' •' : ''} – Weft`);
    window.setDocumentEdited(edited);
    // Replacing the menu would close it under the user's pointer.
    if (recentShown === JSON.stringify(recent)) return;
    recentShown = JSON.stringify(recent);
    if (recent[0]) app.addRecentDocument(recent[0]);
    showMenu(recent, (command) => dispatcher.command(command), settings);
  }
  showDocument({ name: 'Untitled', edited: false, recent: [] });

  const desktop = { dialogs, userDataFolder, showDocument };
  const dispatcher = openGate(window.webContents, api, desktop);
  closeInOrder(window, dispatcher, api);
  showProgressInTaskbar(window, api);
  const files = filesOnCommandLine();
  if (files.length > 0) dispatcher.openFiles(files);
  else if (app.commandLine.hasSwitch('sample')) dispatcher.command({ name: 'open-sample' });
  void window.loadURL(PAGE_URL);
  return (opened) => {
    if (window.isDestroyed()) return;
    if (window.isMinimized()) window.restore();
    window.focus();
    dispatcher.openFiles(opened);
  };
}

function launch(): ReturnType<typeof start> {
  registerPageScheme();
  setGpuSwitches(settingsAtStart);
  app.on('web-contents-created', (_, contents) => confineToPage(contents));
  app.on('window-all-closed', () => app.quit());
  const starting = start();
  starting.catch((error: unknown) => {
    dialog.showErrorBox('Weft could not start', toFailure(error).message);
    app.exit(1);
  });
  return starting;
}

const settingsAtStart = new SettingsStore(app.getPath('userData')).read();
const isFirst =
  !movedToX11(settingsAtStart) && receiveOpenedFiles((files) => void started?.then((open) => open(files)));
// Not awaited: Electron holds back its ready event until this module has finished loading.
const started = isFirst ? launch() : undefined;
if (!isFirst) app.exit(0);
