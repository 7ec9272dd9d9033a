import { watch } from 'vue';

/**
 * Naive UI marks the option under the arrow keys only with a class. While the list with this id is open,
 * `describe` is called each time that it changes.
 */
export function followList(id: string, isOpen: () => boolean, describe: (list: HTMLElement) => void): void {
  watch(
    isOpen,
    (open, _before, onCleanup) => {
      if (!open) return;
      let changes: MutationObserver | undefined;
      // The list is mounted elsewhere in the page, and a little later.
      const frame = requestAnimationFrame(() => {
        const list = document.getElementById(id);
        if (!list) return;
        changes = new MutationObserver(() => describe(list));
        changes.observe(list, { subtree: true, childList: true, attributeFilter: ['class'] });
        describe(list);
      });
      onCleanup(() => {
        cancelAnimationFrame(frame);
        changes?.disconnect();
      });
    },
    { flush: 'post', immediate: true },
  );
}
