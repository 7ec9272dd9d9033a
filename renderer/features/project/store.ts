import { defineStore } from 'pinia';
import { shallowRef } from 'vue';
import { WeftError } from '../../../electron/common/errors.ts';
import type { AbandonedWork } from '../../../electron/common/project/state.ts';
import type { WindowState } from '../../../electron/main/desk/desktop.ts';
import { fileName } from '../../file-name.ts';
import { notify, reportError } from '../../notices.ts';
import { api, onEvent } from '../../rpc.ts';

/** The project as a file: its name, what is unsaved, and what an earlier crash left. */
export const useProjectFile = defineStore('project-file', () => {
  const state = shallowRef<WindowState>();
  const abandoned = shallowRef<AbandonedWork[]>([]);
  const offeringRecovery = shallowRef(true);
  const renaming = shallowRef<{ id: string; name: string }>();

  onEvent('project', 'state', (next) => {
    if (next.recoveryProblem && !state.value?.recoveryProblem) {
      reportError(
        new WeftError('storage', `${next.recoveryProblem} Save the project to keep your work safe.`),
      );
    }
    state.value = next;
  });

  async function refresh(): Promise<void> {
    [state.value, abandoned.value] = await Promise.all([api.project.state(), api.project.abandoned()]);
  }

  async function save(as: boolean): Promise<void> {
    const saved = await api.project.save({ as });
    if (saved?.merged)
      notify('Saved. Another program had changed this file, and its work is now in the project too.');
    else if (saved) notify(`Saved ${saved.file}`);
  }

  async function step(way: 'undo' | 'redo'): Promise<void> {
    const label = state.value?.[way];
    await api.project[way]();
    if (label) notify(`${way === 'undo' ? 'Undone' : 'Redone'}: ${label}`);
  }

  async function settle(way: 'recover' | 'discard', { key }: AbandonedWork): Promise<void> {
    await api.project[way]({ key }).finally(refresh);
  }

  return { state, abandoned, offeringRecovery, renaming, refresh, save, step, settle };
});

export function projectNameOf(file: string): string {
  return fileName(file).replace(/\.weft$/i, '');
}
