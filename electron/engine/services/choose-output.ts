import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Dialogs, FileDialogOptions } from './service.ts';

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
  // The system asked about replacing the name as it was typed, and not about this one.
  const file = `${chosen}.${endings[0]}`;
  if (!existsSync(file)) return file;
  const answer = await dialogs.message({
    type: 'warning',
    message: `${path.basename(file)} already exists. Replace it?`,
    buttons: ['Cancel', 'Replace'],
    cancelId: 0,
  });
  return answer === 1 ? file : undefined;
}
