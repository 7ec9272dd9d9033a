// The files that the system asks the app to open. One process serves them all: a second start hands its files to
// the first, and ends.
import { app } from 'electron';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';

const handedSchema = z.object({ files: z.array(z.string()) });

/** When Electron itself is started, its first plain argument is the app's folder. Linux desktops may pass URLs. */
export function filesOnCommandLine(): string[] {
  const plain = process.argv.slice(1).filter((argument) => !argument.startsWith('-'));
  return plain
    .slice(process.defaultApp ? 1 : 0)
    .map((file) => (file.startsWith('file:///') ? fileURLToPath(file) : path.resolve(file)));
}

/** False in a second start, whose files have then been handed over. Must come before the app is ready. */
export function receiveOpenedFiles(open: (files: string[]) => void): boolean {
  if (!app.requestSingleInstanceLock({ files: filesOnCommandLine() })) return false;
  app.on('second-instance', (_event, _arguments, _folder, handed) =>
    open(handedSchema.safeParse(handed).data?.files ?? []),
  );
  app.on('open-file', (event, file) => {
    event.preventDefault();
    open([file]);
  });
  return true;
}
