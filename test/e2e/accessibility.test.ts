import axe from 'axe-core';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from './support/app.ts';
import { walkScreens } from './support/walk-screens.ts';

const themeOf = ({ page }) => page.evaluate(() => document.documentElement.style.colorScheme);

async function chooseTheme(app, theme) {
  await app.menu(`theme-${theme}`);
  await app.page.waitForFunction((theme) => document.documentElement.style.colorScheme === theme, theme);
}

/** Runs in the page. */
async function seriousFindings(options) {
  const { violations } = await window.axe.run({ ...options, resultTypes: ['violations'] });
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, any }) => `${id}: ${html.slice(0, 160)} ${any[0]?.message ?? ''}`),
    );
}

/** Runs in the page: the boxes that scroll sideways, and are not meant to. */
function overflows() {
  return [...document.querySelectorAll('main .body, main header, [role=tablist], .shell > footer')]
    .filter((box) => box.scrollWidth > box.clientWidth + 1)
    .map((box) => `too wide: ${box.tagName}.${box.className}`);
}

test(
  'every screen passes axe in both themes, and fits 1280×720',
  { tag: '@soak' },
  async ({ launch, write }) => {
    test.setTimeout(600_000);
    const app = await launch();
    const { page } = app;
    await page.setViewportSize({ width: 1280, height: 720 });
    // Playwright otherwise imposes the light theme.
    await page.emulateMedia({ colorScheme: null });
    await page.evaluate(axe.source);

    const findings = [];
    await walkScreens(app, write, async (screen) => {
      const note = (found) => findings.push(...found.map((finding) => `${screen}: ${finding}`));
      note(await page.evaluate(overflows));
      note(await page.evaluate(seriousFindings, {}));
      // A theme changes nothing but colours, so only those are judged again.
      await chooseTheme(app, (await themeOf(app)) === 'dark' ? 'light' : 'dark');
      note(await page.evaluate(seriousFindings, { runOnly: ['color-contrast', 'link-in-text-block'] }));
    });
    expect(findings).toEqual([]);
  },
);

test('from a file to an export by keyboard alone, in a theme that is remembered', async ({
  launch,
  write,
  folder,
}) => {
  let app = await launch();
  const { page } = app;
  // The focus must also survive the transitions that other tests go without.
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  /** Presses Tab until the target has the focus, which must show at every stop on the way. */
  async function tabTo(target, key = 'Tab') {
    await target.waitFor();
    for (let presses = 0; presses < 80; presses++) {
      await press(key);
      const { reached, unmarked } = await target.evaluate((element) => {
        const focused = document.activeElement;
        const frame = focused.closest('.n-input, .n-base-selection, .n-radio-button') ?? focused;
        // These three draw a mark of their own.
        const marked =
          getComputedStyle(frame).outlineStyle !== 'none' ||
          focused.matches(
            'body, [role=tree], [role=application], [role=application] *, [aria-label="Pattern as text"]',
          );
        return { reached: focused === element, unmarked: marked ? undefined : focused.outerHTML };
      });
      expect(unmarked).toBeUndefined();
      if (reached) return;
    }
    throw new Error(`Tab never reaches ${target}`);
  }
  const inMenu = () => page.locator('[role=menu]:focus-within').waitFor();
  async function use(target, key) {
    await tabTo(target, key);
    await press('Enter');
  }

  // Two triangles that share the edge b-c.
  await app.answer('open', write('links.csv', 'source,target,sort\na,b,x\nb,c,x\nc,a,y\nb,d,y\nc,d,x\n'));
  await use(page.getByRole('button', { name: /^Open data/ }));
  await tabTo(page.getByRole('textbox', { name: 'Name' }));
  await page.keyboard.type('kite');
  await use(app.button('Import'), 'Shift+Tab');
  await expect(page.getByRole('heading', { name: 'kite', level: 1 })).toBeFocused();

  const chosenTab = page.getByRole('tab', { selected: true });
  async function turnTo(title) {
    await tabTo(chosenTab);
    while ((await chosenTab.innerText()) !== title) await press('ArrowRight');
  }
  await turnTo('Explore');
  await tabTo(page.getByRole('combobox', { name: 'Find a vertex' }));
  await press('d');
  await expect(page.getByRole('option')).toHaveCount(1);
  await press('Enter');
  await tabTo(page.getByRole('application', { name: 'Neighbourhood' }));
  await press('Escape', 'PageDown');
  await expect(page.getByRole('region', { name: 'Vertex' }).getByRole('heading').first()).toHaveText('c');
  const edgeType = page.getByRole('combobox', { name: 'Edge type' });
  await use(edgeType);
  await page.getByRole('option', { name: 'sort' }).waitFor();
  await press('Enter');
  await expect(edgeType).toHaveText('sort');
  await press('Delete');
  await expect(edgeType).toHaveText('None');

  await use(app.button('New run'), 'Shift+Tab');
  await turnTo('Pattern count');
  // The form starts with a triangle, and this gives it a tail.
  await tabTo(app.button('Vertex a'));
  await press('n');
  await use(app.button('Start'));
  await expect(app.status()).toHaveText('Done');

  await use(app.button('More actions'));
  await inMenu();
  const rename = page.getByRole('menuitem', { name: 'Rename…' });
  while (!(await rename.evaluate((item) => item === document.activeElement))) await press('ArrowDown');
  await press('Enter');
  await expect(page.getByRole('dialog').getByRole('textbox')).toBeFocused();
  await page.keyboard.type('Found\n');
  await expect(app.row('Found')).toBeVisible();
  await expect(app.button('More actions')).toBeFocused();

  await app.answer('save', path.join(folder, 'matches.csv'));
  await use(app.button('Export matches'));
  await inMenu();
  await press('ArrowDown', 'Enter');
  await page.getByText(/matches\.csv/).waitFor();
  expect(readFileSync(path.join(folder, 'matches.csv'), 'utf8').trim().split('\n')).toHaveLength(1 + 4);

  await press('F6', 'Enter');
  await inMenu();
  await press('Escape', 'F6');
  await expect(page.getByRole('tree')).toBeFocused();

  await app.menu('theme-dark');
  await app.quit();
  app = await launch();
  await app.page.emulateMedia({ colorScheme: null });
  await expect.poll(() => themeOf(app)).toBe('dark');
  await app.menu('theme-system');
  expect(await app.electron.evaluate(({ nativeTheme }) => nativeTheme.themeSource)).toBe('system');
});

test('a closed dialog gives the focus back once, and then leaves it alone', async ({ launch, write }) => {
  const app = await launch();
  const { page } = app;
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await app.answer('open', write('links.csv', 'source,target\na,b\nb,c\n'));
  await page.getByRole('button', { name: /^Open data/ }).click();
  await app.button('Import').click();
  await app.row('links').click();
  await page.keyboard.press('F2');
  await expect(page.getByRole('dialog').getByRole('textbox')).toBeFocused();

  // The quickest user moves on as soon as the focus is back.
  await page
    .getByRole('tree')
    .evaluate(
      (tree, next) => tree.addEventListener('focus', () => setTimeout(() => next.focus()), { once: true }),
      await app.button('Devices').elementHandle(),
    );
  await page.keyboard.press('Escape');
  await expect(page.locator('[role=dialog]')).toHaveCount(0);
  await expect(app.button('Devices')).toBeFocused();
});
