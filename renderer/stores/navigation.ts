import { defineStore } from 'pinia';
import { computed, shallowRef, watch } from 'vue';
import type { RunRecord } from '../../electron/common/run.ts';
import { useProject } from './project.ts';

export type View =
  | { kind: 'welcome' }
  | { kind: 'dataset'; id: string; tab?: string }
  | { kind: 'run'; id: string; tab?: string }
  | { kind: 'new-run'; datasetId: string; analysis?: string; parameters?: Record<string, unknown> }
  /** A page that belongs to a dataset, or to one of its runs, has that row selected in the sidebar. */
  | { kind: 'page'; id: string; props?: Record<string, unknown>; datasetId?: string; runId?: string };

/** What the main pane shows. */
export const useNavigation = defineStore('navigation', () => {
  const project = useProject();
  const view = shallowRef<View>({ kind: 'welcome' });

  const run = computed(() => {
    if (view.value.kind === 'page') return project.run(view.value.runId ?? '');
    return view.value.kind === 'run' ? project.run(view.value.id) : undefined;
  });
  /** The dataset shown, or the one that the run, the form or the page belongs to. */
  const dataset = computed(() => {
    if (view.value.kind === 'dataset') return project.dataset(view.value.id);
    if ('datasetId' in view.value) return project.dataset(view.value.datasetId ?? '');
    return run.value && project.dataset(run.value.datasetId);
  });

  function show(next: View): void {
    view.value = next;
  }

  function newRun(datasetId: string, analysis?: string): void {
    show({ kind: 'new-run', datasetId, analysis });
  }

  /** Opens the form on a run's parameters. */
  function runAgain({ datasetId, analysis, parameters }: RunRecord, changes: object = {}): void {
    show({ kind: 'new-run', datasetId, analysis, parameters: { ...parameters, ...changes } });
  }

  function showDatasetOrWelcome(preferredId?: string): void {
    const found = project.dataset(preferredId ?? '') ?? project.datasets[0];
    show(found ? { kind: 'dataset', id: found.id } : { kind: 'welcome' });
  }

  // When what is shown gets deleted, its dataset takes its place.
  watch(dataset, (now, before) => {
    if (!now && view.value.kind !== 'welcome' && view.value.kind !== 'page') showDatasetOrWelcome(before?.id);
  });
  watch(
    () => project.generation,
    () => showDatasetOrWelcome(),
  );

  return { view, dataset, run, show, newRun, runAgain };
});
