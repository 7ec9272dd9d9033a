// An action happens once, however eagerly it is asked for.

import { shallowReactive } from 'vue';

const underWay = shallowReactive(new Set<string>());

export const isUnderWay = (key: string): boolean => underWay.has(key);

/** Does nothing while the same work is under way. */
export async function once(key: string, work: () => unknown): Promise<void> {
  if (underWay.has(key)) return;
  underWay.add(key);
  try {
    await work();
  } finally {
    underWay.delete(key);
  }
}

/**
 * The second click of a double click would repeat a quick action, or land on the page that the first one opened.
 * It reaches only the same control again, and a button only if that has no words (a step, a zoom) or `data-repeats`.
 */
export function ignoreSecondClicks(): void {
  let first: Element | undefined;
  window.addEventListener(
    'click',
    (event) => {
      const target = event.target as Element;
      const button = target.closest('button, [role=menuitem]');
      const control = button ?? target.closest('label, [role], tr') ?? target;
      if (event.detail <= 1) return void (first = control);
      if (control === first && (!button?.textContent.trim() || button.matches('[data-repeats]'))) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
}
