import { existsSync } from 'node:fs';
import path from 'node:path';
import { agrees, type Dialogs, type FileDialogOptions } from './desktop.ts';

const LONGEST_STEM = 100;

/** A user's text as a file name that any system takes. */
export function fileNameFor(name: string, extension: string): string {
  return `${name.replace(/[\\/:*?"<>|\p{Cc}]/gu, '-').slice(0, LONGEST_STEM)}.${extension}`;
}

/** Asks where to write. A name with none of the filters' endings gets the first. Undefined if the user backs out. */
export async function chooseOutput(
  dialogs: Dialogs,
  options: Required<FileDialogOptions>,
): Promise<string | undefined> {
  const chosen = await dialogs.save(options);
  const endings = options.filters.flatMap(({ extensions }) => extensions);
  if (!chosen || endings.includes(path.extname(chosen).slice(1).toLowerCase())) return chosen;
  const file = `${chosen}.${endings[0]}`;
  return (await mayReplace(dialogs, file)) ? file : undefined;
}

/** For a file other than the one that the user typed, which is all that the system's dialog asks about. */
export async function mayReplace(dialogs: Dialogs, file: string): Promise<boolean> {
  if (!existsSync(file)) return true;
  const message = `${path.basename(file)} already exists. Replace it?`;
  return agrees(dialogs, 'Replace', { type: 'warning', message });
}
