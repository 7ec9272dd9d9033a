import { defineStore } from 'pinia';
import { computed, ref, shallowRef, watch } from 'vue';
import {
  backendChoiceSchema,
  type Availability,
  type BackendChoice,
} from '../../electron/common/backend/device.ts';
import type { LiveRun } from '../../electron/common/rpc/runs.ts';
import { isActive } from '../../electron/common/run-state.ts';
import { api, onEvent } from '../rpc.ts';
import { useProject } from './project.ts';

const BACKEND_SETTING = 'backend';

export const backendTitles: Record<BackendChoice['backend'], string> = {
  auto: 'Automatic',
  cuda: 'CUDA',
  cpu: 'CPU',
};

/** The queue, and the backend that new runs ask for. */
export const useRuns = defineStore('runs', () => {
  const project = useProject();
  const live = shallowRef<LiveRun | null>(null);
  /** Fastest first; empty until the engine has looked. */
  const devices = shallowRef<Availability[]>([]);
  const remembered = backendChoiceSchema.shape.backend.safeParse(localStorage.getItem(BACKEND_SETTING));
  const backend = ref(remembered.data ?? 'auto');
  const choice = computed((): BackendChoice => ({ backend: backend.value }));
  const active = computed(() => project.runs.filter(isActive));

  watch(backend, (name) => localStorage.setItem(BACKEND_SETTING, name));
  onEvent('runs', 'live', (now) => (live.value = now));
  void api.runs.live().then((now) => (live.value = now));

  async function findDevices(): Promise<void> {
    devices.value = await api.shell.devices();
  }
  void findDevices();
  // A device that failed may be lost for good.
  watch(() => project.runs.filter(({ failure }) => failure?.code === 'device').length, findDevices);

  /** Queues a run for each set of parameters, and returns their ids. */
  function start(
    datasetId: string,
    analysis: string,
    parameterSets: Record<string, unknown>[],
  ): Promise<string[]> {
    return api.runs.start(
      parameterSets.map((parameters) => ({ datasetId, analysis, parameters, choice: choice.value })),
    );
  }

  function cancel(ids: string[]): Promise<void> {
    return api.runs.cancel({ ids });
  }

  function resume(id: string): Promise<void> {
    return api.runs.resume({ id, choice: choice.value });
  }

  return { live, devices, backend, choice, active, start, cancel, resume };
});
