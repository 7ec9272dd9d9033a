import type { Command } from '../electron/common/rpc/shell.ts';
import { features } from './feature.ts';

export async function runCommand(command: Command): Promise<void> {
  // While the user is typing, undo and redo belong to the text.
  if (
    (command.name === 'undo' || command.name === 'redo') &&
    document.activeElement?.matches(':read-write')
  ) {
    document.execCommand(command.name);
    return;
  }
  for (const { commands } of features) await commands?.[command.name]?.(command as never);
}
