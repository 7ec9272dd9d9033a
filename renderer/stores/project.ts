import { defineStore } from 'pinia';
import { computed, ref, shallowRef } from 'vue';
import type { DatasetRecord } from '../../electron/common/dataset.ts';
import { patchProject } from '../../electron/common/project/delta.ts';
import type { RunRecord } from '../../electron/common/run.ts';
import { onEvent } from '../rpc.ts';

/** A copy of the engine's records. Each is replaced when it changes, and is never reactive inside. */
export const useProject = defineStore('project-contents', () => {
  const datasets = shallowRef<DatasetRecord[]>([]);
  const runs = shallowRef<RunRecord[]>([]);
  /** Goes up each time another project is opened; 0 until the first arrives. */
  const generation = ref(0);

  onEvent('shell', 'projectChanged', (delta) => {
    const next = patchProject({ datasets: datasets.value, runs: runs.value }, delta);
    datasets.value = next.datasets;
    runs.value = next.runs;
    if (delta.replaced) generation.value++;
  });

  const runsById = computed(() => new Map(runs.value.map((record) => [record.id, record])));
  const runsByDataset = computed(() => Map.groupBy(runs.value, ({ datasetId }) => datasetId));

  return {
    datasets,
    runs,
    generation,
    dataset: (id: string): DatasetRecord | undefined => datasets.value.find((record) => record.id === id),
    run: (id: string): RunRecord | undefined => runsById.value.get(id),
    /** Oldest first. */
    runsOf: (datasetId: string): RunRecord[] => runsByDataset.value.get(datasetId) ?? [],
  };
});
