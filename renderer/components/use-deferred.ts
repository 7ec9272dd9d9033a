import { onScopeDispose, ReactiveEffect, shallowRef, type ShallowRef } from 'vue';

/**
 * Follows `source` in a task of its own, and is undefined until the first. Vue renders all that a change touches
 * in one task, so several costly parts together would keep the window from answering.
 */
export function useDeferred<T>(source: () => T): Readonly<ShallowRef<T | undefined>> {
  const deferred = shallowRef<T>();
  // Unlike a watcher, an effect leaves even the reading of its source to its scheduler.
  const reading = new ReactiveEffect(source);
  let timer: ReturnType<typeof setTimeout> | undefined = setTimeout(() => catchUp(true));
  function catchUp(isFirst = false): void {
    timer = undefined;
    if (isFirst || reading.dirty) deferred.value = reading.run();
  }
  reading.scheduler = () => (timer ??= setTimeout(catchUp));
  onScopeDispose(() => clearTimeout(timer));
  return deferred;
}
