import { expect, test } from './support/app.ts';
import { walkScreens } from './support/walk-screens.ts';

/** Runs in the page: what is cut off, squeezed, or lies over something else. */
function layoutFaults(main) {
  const shown = (selector) => [...main.querySelectorAll(selector)].filter((one) => one.checkVisibility());
  const nameOf = (one) => one.getAttribute('aria-label') ?? one.textContent.trim().slice(0, 40);
  const faults = (fault, found) => found.map((one) => `${fault}: ${nameOf(one)}`);
  const isCut = (one) => one.scrollWidth > one.clientWidth + 1;
  const overlap = (...pair) => {
    const [a, b] = pair.map((one) => one.getBoundingClientRect());
    return (
      Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
      Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2
    );
  };
  const rows = shown('.row, .axis').map((row) => [
    ...row.querySelectorAll(':scope > *, .n-input, .n-button'),
  ]);
  const crowded = rows.flatMap((parts) =>
    parts.filter((a) => parts.some((b) => !a.contains(b) && !b.contains(a) && overlap(a, b))),
  );
  const isSqueezed = (one) => one.clientWidth < 120 && one.textContent.trim().length > 40 && !isCut(one);
  return [
    ...faults('cut', shown('h1, .subtitle, .body, .card:not(figure), .tile .value').filter(isCut)),
    ...faults('overlapping', crowded),
    ...faults(
      'squeezed',
      shown('p, span.muted').filter((one) => getComputedStyle(one).display === 'block' && isSqueezed(one)),
    ),
    ...faults(
      'too narrow',
      shown('input[role=combobox]').filter((one) => one.clientWidth < 120),
    ),
  ];
}

test('every screen fits the narrowest window', async ({ app, write }) => {
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(900, 700));
  await expect.poll(() => app.page.evaluate(() => innerWidth)).toBeLessThanOrEqual(900);
  await walkScreens(app, write, async (name) => {
    await expect.poll(() => app.page.locator('main').evaluate(layoutFaults), name).toEqual([]);
  });
});
