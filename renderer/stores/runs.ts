import { defineStore } from 'pinia';
import { computed, ref, shallowRef, watch } from 'vue';
import type { Availability, BackendChoice } from '../../electron/common/backend/device.ts';
import { toFailure } from '../../electron/common/errors.ts';
import { isActive, type LiveRun } from '../../electron/common/run.ts';
import { api, onEvent } from '../rpc.ts';
import { fitChoice } from '../../electron/analyses/executors.ts';
import { useProject } from './project.ts';
import { useSettings } from './settings.ts';

const LOOK_AGAIN_MS = 200;

export const backendTitles: Record<BackendChoice['backend'], string> = {
  auto: 'Automatic',
  cuda: 'CUDA',
  webgpu: 'WebGPU',
  cpu: 'CPU',
  spark: 'Spark',
};

/** Those that compute on this computer. */
export const localBackends: readonly BackendChoice['backend'][] = ['cuda', 'webgpu', 'cpu'];

/** The queue, and the backend that new runs ask for. */
export const useRuns = defineStore('runs', () => {
  const project = useProject();
  const live = shallowRef<LiveRun | null>(null);
  /** Fastest first; empty until the engine has looked. */
  const devices = shallowRef<Availability[]>([]);
  const looking = ref(false);
  /** What `auto` would take. */
  const automatic = computed(() => devices.value.find(({ available, software }) => available && !software));
  const settings = useSettings();
  const choice = computed(() => choiceOn(settings.values.choice.backend));
  const backend = computed({
    get: () => choice.value.backend,
    set: (name) => void settings.change({ choice: { ...settings.values.choice, backend: name } }),
  });
  const active = computed(() => project.runs.filter(isActive));

  onEvent('runs', 'live', (now) => (live.value = now));
  void api.runs.live().then((now) => (live.value = now));

  /** The GPUs that were chosen are CUDA's. */
  function choiceOn(name: BackendChoice['backend']): BackendChoice {
    const { devices: gpus, ...rest } = settings.values.choice;
    const onCuda = (name === 'auto' ? automatic.value?.name : name) === 'cuda';
    return fitChoice({ ...rest, backend: name, ...(onCuda && gpus && { devices: gpus }) });
  }

  async function findDevices(): Promise<void> {
    looking.value = true;
    try {
      devices.value = await api.devices.list();
    } catch (error) {
      // Opening a project stops every task, and does not wait for a slow adapter.
      if (toFailure(error).code !== 'cancelled') throw error;
      setTimeout(findDevices, LOOK_AGAIN_MS);
    } finally {
      looking.value = false;
    }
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

  function resume(id: string, on: BackendChoice['backend'] = backend.value): Promise<void> {
    return api.runs.resume({ id, choice: choiceOn(on) });
  }

  return { live, devices, looking, automatic, backend, choice, active, findDevices, start, cancel, resume };
});
