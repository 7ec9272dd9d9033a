import type { Command } from '../electron/common/bridge.ts';
import { features } from './feature.ts';
import { useUndo } from './stores/undo.ts';

/** A box whose text is part of the project, such as a note, leaves its undo to the project. */
function isTyping(): boolean {
  return document.activeElement?.matches(':read-write:not([data-project-undo] *)') ?? false;
}

export async function runCommand(command: Command): Promise<void> {
  if (command.name === 'undo' || command.name === 'redo') {
    // While the user is typing, undo and redo belong to the text.
    if (isTyping()) return void document.execCommand(command.name);
    if (useUndo().goOnScreen(command.name === 'undo' ? 'past' : 'future')) return;
  }
  for (const { commands } of features) await commands?.[command.name]?.(command as never);
}

/** The menu has one key for Redo, and people use two. */
export function onUndoKey(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== 'z' && key !== 'y') || isTyping()) return;
  event.preventDefault();
  void runCommand({ name: key === 'y' || event.shiftKey ? 'redo' : 'undo' });
}
