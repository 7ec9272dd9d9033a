import { defineStore } from 'pinia';
import { onScopeDispose, watch } from 'vue';
import type { Towards, Undoable } from '../history.ts';
import { onEvent } from '../rpc.ts';

/**
 * Undo goes to what was edited last: a part of the screen, or else the project. A part keeps it even when it has
 * nothing left to undo, so that one press too many cannot bring back a deleted dataset.
 */
export const useUndo = defineStore('undo', () => {
  const onScreen = new Set<() => Undoable>();
  /** Since the project's last edit, the latest last. */
  let edited: Undoable[] = [];
  let projectStep: string | null = null;

  function giveToProject(): void {
    edited = [];
  }

  onEvent('project', 'state', ({ undo }) => {
    if (undo !== projectStep) giveToProject();
    projectStep = undo;
  });

  /** For as long as the calling component lives. Returns what to call at each of the part's edits. */
  function offer(part: () => Undoable): () => void {
    onScreen.add(part);
    onScopeDispose(() => onScreen.delete(part));
    return () => (edited = [...edited.filter((other) => other !== part()), part()]);
  }

  /** For a form with no history of its own: once `entries` has changed, Undo does not reach past it. */
  function stopAt(entries: () => unknown): void {
    const part: Undoable = { canGo: () => false, go() {} };
    watch(
      entries,
      offer(() => part),
      { deep: true },
    );
  }

  /** False if it is the project's turn. */
  function goOnScreen(towards: Towards): boolean {
    const shown = Array.from(onScreen, (part) => part());
    const last = edited.findLast((part) => shown.includes(part));
    last?.go(towards);
    return last !== undefined;
  }

  return { offer, stopAt, giveToProject, goOnScreen };
});
