import { app, dialog, shell } from 'electron';
import path from 'node:path';
import { packageRoot } from '../system/package-root.ts';

export const iconFile: string = path.join(packageRoot, 'out', 'package', 'icon.png');

export function showAbout(): void {
  const { electron, chrome, node } = process.versions;
  void dialog.showMessageBox({
    title: 'About Weft',
    message: `Weft ${app.getVersion()}`,
    detail: `A workbench for recommender and graph analysts.\n\nElectron ${electron}, Chromium ${chrome}, Node ${node}`,
    icon: iconFile,
    buttons: ['OK'],
  });
}

export async function showNotices(): Promise<void> {
  const file = path.join(app.isPackaged ? process.resourcesPath : path.dirname(iconFile), 'notices.txt');
  const problem = await shell.openPath(file);
  if (problem)
    dialog.showErrorBox('Weft could not open the licence notices', `${problem}. They are in ${file}.`);
}
