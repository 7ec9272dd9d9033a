import { dialog, type BrowserWindow } from 'electron';
import type { Dialogs } from './desk/desktop.ts';

export function nativeDialogs(window: BrowserWindow): Dialogs {
  return {
    async open({ multiple, ...options }) {
      const { canceled, filePaths } = await dialog.showOpenDialog(window, {
        ...options,
        properties: multiple ? ['openFile', 'multiSelections'] : ['openFile'],
      });
      return canceled ? [] : filePaths;
    },
    async save(options) {
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        ...options,
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      });
      return canceled ? undefined : filePath;
    },
    async message(options) {
      return (await dialog.showMessageBox(window, { ...options, defaultId: 0, noLink: true })).response;
    },
  };
}
