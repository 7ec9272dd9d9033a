import { readFileSync } from 'node:fs';
import path from 'node:path';
import { GROUP_COLOURS } from '../../electron/common/charts/palette.ts';
import { formatCount } from '../../electron/common/format.ts';
import { saveProject } from '../../electron/engine/project/file/save-project.ts';
import { Sandbox } from '../support/sandbox.ts';
import { quietMonitor } from '../support/saved-projects.ts';
import { expect, test } from './support/app.ts';
import { expectNoStall } from './support/gauges.ts';
import { importFile } from './support/import-file.ts';
import { pixelsOf } from './support/pixels.ts';

/** Three teams, which only the broker joins. */
function edgeList() {
  const team = (name, size) => Array.from({ length: size }, (_, at) => `${name}${at}`);
  const teams = [team('ann', 12), team('bob', 9), team('cat', 7)];
  const inside = teams.flatMap((members) =>
    members.flatMap((a, at) => members.slice(0, at).map((b) => `${a} ${b}`)),
  );
  return [...inside, ...['ann0', 'ann1', 'ann2', 'bob0', 'cat0'].map((name) => `broker ${name}`)].join('\n');
}

async function savePicture(app, file) {
  await app.answer('save', file);
  await app.button('Save picture').click();
  await app.page.getByText(`Save as ${path.extname(file).slice(1).toUpperCase()}…`).click();
  await expect(app.page.getByText(`Saved ${file}`)).toBeVisible();
  return readFileSync(file);
}

test(
  'goes from an edge list to a saved picture of its communities and brokers',
  { tag: '@chromium' },
  async ({ app, write, folder }) => {
    const { page } = app;
    const canvas = page.getByRole('application', { name: 'Whole graph' });
    const [status, legend] = [
      page.getByRole('status', { name: 'Drawn' }),
      page.getByRole('group', { name: 'Legend' }),
    ];
    const settled = () => expect(canvas).toHaveAttribute('aria-busy', 'false');
    await importFile(app, write('teams.txt', edgeList()));
    await app.openTab('Network');
    await expect(status).toHaveText('29 vertices · 128 edges');
    await expect(legend).toContainText(/Community\s*1\s*2\s*3\s*Size: Degree/);

    await test.step('WebGL draws each community', async () => {
      await settled();
      await canvas.evaluate((overlay) => (overlay.style.opacity = '0'));
      const shot = await canvas.screenshot();
      await canvas.evaluate((overlay) => (overlay.style.opacity = ''));
      for (const colour of GROUP_COLOURS.slice(0, 3))
        expect((await pixelsOf(app, shot, colour)).count).toBeGreaterThan(200);
    });

    await app.button('Find the brokers').click();
    await expect(legend).toContainText('Size: Betweenness');
    await canvas.press('PageDown');
    await expect(page.getByRole('region', { name: 'Vertex' }).getByRole('heading')).toHaveText('broker');

    const png = await savePicture(app, path.join(folder, 'teams.png'));
    for (const [at, colour] of GROUP_COLOURS.slice(0, 4).entries())
      expect((await pixelsOf(app, png, colour)).count > 1000).toBe(at < 3);

    await page.getByRole('radiogroup', { name: 'Show' }).getByText('Communities').click();
    await expect(status).toHaveText('3 groups · 2 ties');
    await settled();
    await canvas.click({ position: await pixelsOf(app, await canvas.screenshot(), GROUP_COLOURS[1]) });
    await expect(status).toHaveText('9 vertices · 36 edges');
    const svg = String(await savePicture(app, path.join(folder, 'bob.svg')));
    expect(svg.match(/(?<=<circle [^>]*fill=")#\w+/g)).toEqual(Array(9).fill(GROUP_COLOURS[1]));
    await app.button('Save picture').click();
    await page.getByText('Add to the report').click();
    await expect(page.getByText('Added to the report')).toBeVisible();

    await app.button('Back').click();
    await page.getByRole('radiogroup', { name: 'Show' }).getByText('Vertices').click();
    await app.button('Add filter').click();
    await page.getByRole('textbox', { name: 'Value' }).fill('11');
    await page.keyboard.press('Enter');
    await expect(status).toHaveText('12 vertices · 66 edges');
  },
);

test('says that WebGL is missing, and still saves the picture', async ({ launch, write, folder }) => {
  const app = await launch('--disable-software-rasterizer');
  await importFile(app, write('teams.txt', edgeList()));
  await app.openTab('Network');
  await expect(app.page.getByText('Drawing needs WebGL 2')).toBeVisible();
  await expect(app.button('Save picture')).toBeEnabled();
  expect(String(await savePicture(app, path.join(folder, 'teams.svg'))).match(/<circle /g)).toHaveLength(29);
});

test(
  'a million edges pan and zoom with little work by the page',
  { tag: '@soak' },
  async ({ launch, folder }) => {
    const project = path.join(folder, 'planted.weft');
    const sandbox = new Sandbox();
    const dataset = sandbox.addWorkload('planted-16');
    for (const analysis of ['communities', 'layout']) await sandbox.run(dataset, analysis);
    await saveProject(sandbox.project.saveRequest(project), quietMonitor());
    sandbox.close();

    const app = await launch(project);
    const { page } = app;
    // A stand-in for a GPU that takes no time, so that every edge is sent to it and every frame is drawn.
    await page.evaluate(() => {
      const { getParameter } = WebGL2RenderingContext.prototype;
      Object.assign(WebGL2RenderingContext.prototype, {
        drawArrays() {},
        drawArraysInstanced() {},
        getParameter(name) {
          return name === 0x9246 ? 'A card' : getParameter.call(this, name);
        },
      });
    });
    await app.openTab('Network');
    await expect(page.getByRole('status', { name: 'Drawn' })).toContainText(
      `${formatCount(dataset.summary.edges)} edges`,
    );
    const canvas = page.getByRole('application');
    await expect(canvas).toHaveAttribute('aria-busy', 'false');
    await canvas.hover({ position: { x: 5, y: 5 } });
    await expectNoStall(app, folder, async () => {
      await page.mouse.down();
      await page.mouse.move(600, 400, { steps: 60 });
      await page.mouse.up();
      for (let turn = 0; turn < 20; turn++) await page.mouse.wheel(0, -60);
      await expect(canvas).toHaveAttribute('aria-busy', 'false');
    });
  },
);
