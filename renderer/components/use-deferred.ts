import { computed, onScopeDispose, shallowRef, watch, type ShallowRef } from 'vue';

/**
 * Follows `source` in a task of its own, and is undefined until the first. Vue renders all that a change touches
 * in one task, so several costly parts together would keep the window from answering.
 */
export function useDeferred<T>(source: () => T): Readonly<ShallowRef<T | undefined>> {
  const latest = computed(source);
  const deferred = shallowRef<T>();
  let timer: ReturnType<typeof setTimeout> | undefined;
  function catchUp(): void {
    timer = undefined;
    deferred.value = latest.value;
  }
  watch(latest, () => (timer ??= setTimeout(catchUp)), { immediate: true });
  onScopeDispose(() => clearTimeout(timer));
  return deferred;
}
