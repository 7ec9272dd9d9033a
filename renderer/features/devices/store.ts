import { defineStore } from 'pinia';
import { shallowReactive, shallowRef } from 'vue';
import type { Progress } from '../../../electron/common/progress.ts';
import { toFailure, type Outcome } from '../../../electron/common/errors.ts';
import type { BackendName, Speeds } from '../../../electron/common/backend/device.ts';
import { api } from '../../rpc.ts';
import { localBackends, useRuns } from '../../stores/runs.ts';

/** It goes on, and keeps its results, while another page is shown. */
export const useSpeedTest = defineStore('speed-test', () => {
  const runs = useRuns();
  const outcomes = shallowReactive(new Map<BackendName, Outcome<Speeds>>());
  const current = shallowRef<{ name: BackendName; progress?: Progress }>();
  let controller = new AbortController();

  async function start(): Promise<void> {
    outcomes.clear();
    controller = new AbortController();
    for (const { name, available } of runs.devices) {
      if (!available || !localBackends.includes(name)) continue;
      current.value = { name };
      const onProgress = (progress: Progress): void => void (current.value = { name, progress });
      const outcome = await api.devices
        .speedTest({ ...runs.choice, backend: name }, { onProgress, signal: controller.signal })
        .then(
          (value) => ({ value }),
          (error: unknown) => ({ failure: toFailure(error) }),
        );
      if ('failure' in outcome && outcome.failure.code === 'cancelled') break;
      outcomes.set(name, outcome);
    }
    current.value = undefined;
  }

  return { outcomes, current, start, stop: (): void => controller.abort() };
});
