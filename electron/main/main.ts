import { app, dialog, type BrowserWindow } from 'electron';
import path from 'node:path';
import { toFailure } from '../common/errors.ts';
import { Engine } from '../engine/engine.ts';
import { Project } from '../engine/project/project.ts';
import type { Dispatcher } from '../engine/services/dispatcher.ts';
import type { DocumentState } from '../engine/services/service.ts';
import { SettingsStore } from '../engine/settings-store.ts';
import { nativeDialogs } from './dialogs.ts';
import { relayToPage } from './gpu-relay.ts';
import { setGpuSwitches } from './gpu-switches.ts';
import { openGate } from './ipc-gate.ts';
import { showMenu } from './menu.ts';
import { confineToPage, PAGE_URL, registerPageScheme, servePage } from './page.ts';
import { createWindow } from './window.ts';

/** When Electron itself is started, its first plain argument is the app's folder. */
function filesOnCommandLine(): string[] {
  const plain = process.argv.slice(1).filter((argument) => !argument.startsWith('-'));
  return plain.slice(process.defaultApp ? 1 : 0).map((file) => path.resolve(file));
}

function closeInOrder(window: BrowserWindow, dispatcher: Dispatcher, engine: Engine): void {
  let closing = false;
  async function close(): Promise<void> {
    if (!(await dispatcher.mayClose())) return;
    window.hide();
    await engine.close();
    try {
      engine.project.close();
    } finally {
      window.destroy();
    }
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

async function start(): Promise<Dispatcher> {
  await app.whenReady();
  servePage();
  const userDataFolder = app.getPath('userData');
  const workingRoot = path.join(userDataFolder, 'working');
  const project = Project.create(workingRoot);
  const window = createWindow();
  const engine = new Engine(project, undefined, relayToPage(window.webContents));

  let recentShown: string | undefined;
  function showDocument({ name, edited, recent }: DocumentState): void {
    if (window.isDestroyed()) return;
    window.setTitle(`${name}${edited ? ' •' : ''} – Weft`);
    window.setDocumentEdited(edited);
    // Replacing the menu would close it under the user's pointer.
    if (recentShown === JSON.stringify(recent)) return;
    recentShown = JSON.stringify(recent);
    showMenu(recent, (command) => dispatcher.command(command));
  }
  showDocument({ name: 'Untitled', edited: false, recent: [] });

  const desktop = { dialogs: nativeDialogs(window), userDataFolder, workingRoot, showDocument };
  const dispatcher = openGate(window.webContents, engine, desktop);
  closeInOrder(window, dispatcher, engine);
  const files = filesOnCommandLine();
  if (files.length > 0) dispatcher.openFiles(files);
  else if (app.commandLine.hasSwitch('sample')) dispatcher.command({ name: 'open-sample' });
  void window.loadURL(PAGE_URL);
  return dispatcher;
}

registerPageScheme();
setGpuSwitches(new SettingsStore(app.getPath('userData')).read());
app.on('web-contents-created', (_, contents) => confineToPage(contents));
app.on('window-all-closed', () => app.quit());

// Not awaited: Electron holds back its ready event until this module has finished loading.
const started = start();
app.on('open-file', (event, file) => {
  event.preventDefault();
  void started.then((dispatcher) => dispatcher.openFiles([file]));
});
started.catch((error: unknown) => {
  dialog.showErrorBox('Weft could not start', toFailure(error).message);
  app.exit(1);
});
