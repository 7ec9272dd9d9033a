import { app, Menu, type MenuItemConstructorOptions } from 'electron';
import type { Command, PlainCommandName } from '../common/bridge.ts';
import type { SettingsStore } from './desk/settings-store.ts';
import { showAbout, showNotices } from './help.ts';
import { themeItems } from './theme.ts';

type Item = MenuItemConstructorOptions;

const separator: Item = { type: 'separator' };
const onMac = process.platform === 'darwin';

export function showMenu(recent: string[], send: (command: Command) => void, settings: SettingsStore): void {
  const item = (name: PlainCommandName, label: string, keys?: string): Item => ({
    id: name,
    label,
    accelerator: keys && `CmdOrCtrl+${keys}`,
    click: () => send({ name }),
  });
  // A lone ampersand would mark a shortcut letter.
  const recentItems = recent.map((path): Item => ({
    label: path.replaceAll('&', '&&'),
    click: () => send({ name: 'open-project', path }),
  }));
  const file: Item[] = [
    item('new', 'New Project', 'N'),
    item('open', 'Open Project…', 'O'),
    { id: 'recent', label: 'Open Recent', enabled: recent.length > 0, submenu: recentItems },
    separator,
    item('open-data', 'Open Data…', 'I'),
    item('open-sample', 'Add Sample Data'),
    item('add-location', 'Add Cluster Location…'),
    separator,
    item('save', 'Save', 'S'),
    item('save-as', 'Save As…', 'Shift+S'),
    item('export', 'Export…', 'E'),
    separator,
    { role: onMac ? 'close' : 'quit' },
  ];
  const edit: Item[] = [
    item('undo', 'Undo', 'Z'),
    item('redo', 'Redo', 'Shift+Z'),
    separator,
    ...(['cut', 'copy', 'paste', 'selectAll'] as const).map((role) => ({ role })),
  ];
  const run: Item[] = [item('new-run', 'New Run…', 'R'), item('cancel-run', 'Cancel the Current Run', '.')];
  const view: Item[] = [
    { label: 'Theme', submenu: themeItems(settings) },
    separator,
    ...(['resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'] as const).map((role) => ({ role })),
    { role: 'toggleDevTools', visible: !app.isPackaged, enabled: !app.isPackaged },
  ];
  const help: Item[] = [
    { id: 'notices', label: 'Licence Notices', click: () => void showNotices() },
    { label: 'About Weft', visible: !onMac, click: showAbout },
  ];
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(onMac ? [{ role: 'appMenu' } as const] : []),
      { label: '&File', submenu: file },
      { label: '&Edit', submenu: edit },
      { label: '&Run', submenu: run },
      { label: '&View', submenu: view },
      ...(onMac ? [{ role: 'windowMenu' } as const] : []),
      { role: 'help', label: '&Help', submenu: help },
    ]),
  );
}
