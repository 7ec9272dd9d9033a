import { onScopeDispose, shallowRef, watch, type ShallowRef } from 'vue';
import { isActive, type RunRecord } from '../../../electron/common/run.ts';

const LEAST_PAUSE_MS = 250;
const PAUSE_MS_A_RUN = 4;

/** Follows runs that change many times a second at a pace that leaves the window free: the more, the slower. */
export function usePaced(source: () => RunRecord[]): ShallowRef<RunRecord[]> {
  const paced = shallowRef(source());
  let timer: ReturnType<typeof setTimeout> | undefined;

  function catchUp(): void {
    clearTimeout(timer);
    timer = undefined;
    const runs = source();
    if (runs.length !== paced.value.length || runs.some((run, at) => run !== paced.value[at]))
      paced.value = runs;
  }

  watch(source, (runs) => {
    if (runs.some(isActive)) timer ??= setTimeout(catchUp, LEAST_PAUSE_MS + PAUSE_MS_A_RUN * runs.length);
    else catchUp();
  });
  onScopeDispose(() => clearTimeout(timer));
  return paced;
}
