import { shallowRef, watch, type ShallowRef } from 'vue';

/** An element's content box, which is undefined until the element has been laid out. */
export function useBox(
  element: () => Element | null | undefined,
): Readonly<ShallowRef<DOMRectReadOnly | undefined>> {
  const box = shallowRef<DOMRectReadOnly>();
  watch(element, (now, _before, onCleanup) => {
    if (!now) return;
    const sizes = new ResizeObserver(([entry]) => (box.value = entry!.contentRect));
    sizes.observe(now);
    onCleanup(() => sizes.disconnect());
  });
  return box;
}
