import { existsSync } from 'node:fs';
import path from 'node:path';
import { readJsonFile, writeJsonFile } from '../../system/json-file.ts';
import type { Dialogs, FileDialogOptions } from './desktop.ts';

/** Starts each file dialog in the folder last chosen, which `store` keeps. Electron would start in Downloads. */
export function inLastFolder(dialogs: Dialogs, store: string): Dialogs {
  function placed<Options extends FileDialogOptions>(options: Options): Options {
    const folder = readJsonFile(store);
    if (typeof folder !== 'string' || !existsSync(folder)) return options;
    return { ...options, defaultPath: path.resolve(folder, options.defaultPath ?? '') };
  }

  function remember(file: string | undefined): void {
    try {
      if (file) writeJsonFile(store, path.dirname(file));
    } catch {
      // A full disk must not stop the user from saving elsewhere.
    }
  }

  return {
    ...dialogs,
    async open(options) {
      const files = await dialogs.open(placed(options));
      remember(files[0]);
      return files;
    },
    async save(options) {
      const file = await dialogs.save(placed(options));
      remember(file);
      return file;
    },
  };
}
