import type { Directive } from 'vue';

const observers = new WeakMap<HTMLElement, ResizeObserver>();

/** Makes a box a stop for Tab while its first child overflows it, so that the arrow keys can scroll it. */
export const vScrollable: Directive<HTMLElement> = {
  mounted(box) {
    const sizes = new ResizeObserver(() => {
      box.tabIndex = box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight ? 0 : -1;
    });
    sizes.observe(box);
    sizes.observe(box.firstElementChild!);
    observers.set(box, sizes);
  },
  unmounted: (box) => observers.get(box)?.disconnect(),
};
