import { defineStore } from 'pinia';
import { watch } from 'vue';
import { useProject } from './project.ts';

/** What a screen keeps while the project is open, so that a look elsewhere loses nothing. Keys are paths: `a/b/c`. */
export const useKept = defineStore('kept', () => {
  const project = useProject();
  const states = new Map<string, unknown>();
  watch(
    () => project.generation,
    () => states.clear(),
    { flush: 'sync' },
  );

  function keep<State>(key: string, create: () => State): State {
    if (!states.has(key)) states.set(key, create());
    return states.get(key) as State;
  }

  /** With all that is kept below it. */
  function forget(key: string): void {
    for (const other of states.keys()) if (`${other}/`.startsWith(`${key}/`)) states.delete(other);
  }

  return { keep, forget };
});
