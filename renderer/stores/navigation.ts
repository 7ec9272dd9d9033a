import { defineStore } from 'pinia';
import { computed, shallowRef, watch } from 'vue';
import { useProject } from './project.ts';

export type View =
  | { kind: 'welcome' }
  | { kind: 'dataset'; id: string; tab?: string }
  | { kind: 'run'; id: string; tab?: string }
  | { kind: 'new-run'; datasetId: string; analysis?: string; parameters?: Record<string, unknown> }
  | { kind: 'page'; id: string; props?: Record<string, unknown> };

/** What the main pane shows. */
export const useNavigation = defineStore('navigation', () => {
  const project = useProject();
  const view = shallowRef<View>({ kind: 'welcome' });

  const run = computed(() => (view.value.kind === 'run' ? project.run(view.value.id) : undefined));
  /** The dataset shown, or the one that the run or the form belongs to. */
  const dataset = computed(() => {
    if (view.value.kind === 'dataset') return project.dataset(view.value.id);
    if (view.value.kind === 'new-run') return project.dataset(view.value.datasetId);
    return run.value && project.dataset(run.value.datasetId);
  });

  function show(next: View): void {
    view.value = next;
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

  return { view, dataset, run, show };
});
