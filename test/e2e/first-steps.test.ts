import { readFileSync } from 'node:fs';
import path from 'node:path';
import { weftResult } from '../support/cli.ts';
import { expect, test } from './support/app.ts';

const SIZE = 60;

/** Blogs with a name and a side. Each links to all before it, so the first is the best ranked. */
function blogs() {
  const all = Array.from({ length: SIZE }, (_, at) => at);
  const nodes = all.map(
    (at) => `node [ id ${at} label "blog-number-${at}.example" value ${at % 2} source "list ${at % 7}" ]`,
  );
  const edges = all.flatMap((from) => all.slice(0, from).map((to) => `edge [ source ${from} target ${to} ]`));
  return `graph [ directed 1\n${[...nodes, ...edges].join('\n')}\n]`;
}

test('a directed graph with names and classes gives sound first results', async ({
  launch,
  folder,
  write,
}) => {
  const project = path.join(folder, 'blogs.weft');
  await weftResult('inspect', write('blogs.gml', blogs()), '--project', project);
  const app = await launch(project, '--force-device-scale-factor=2');
  const { page } = app;

  await app.button('New run').click();
  await app.openTab('PageRank');
  await expect(page.getByRole('switch', { name: 'Follow direction' })).toBeChecked();

  await app.openTab('Pattern count');
  await page.getByLabel('Pattern as text').fill('a:0-b:0, b-c:1, c-a');
  await app.button('Start').click();
  // Two of one side's 30, and one of the other's.
  await expect(page.getByRole('group', { name: 'Subgraphs' })).toContainText('13,050');
  const names = page.locator('.member .name');
  await expect(names).toHaveCount(3);
  const boxes = await names.evaluateAll((all) => all.map((name) => name.getBoundingClientRect().toJSON()));
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  expect(boxes.filter((box, at) => overlap(box, boxes[(at + 1) % 3]))).toEqual([]);

  // The text keeps its size in a large window, where more of each name fits.
  const neighbour = page.locator('.neighbour .name').first();
  await page.setViewportSize({ width: 2200, height: 1200 });
  await expect(neighbour).toHaveText(/^blog-number-\d+\.example$/);
  await expect.poll(() => neighbour.evaluate((text) => text.getScreenCTM().a)).toBeCloseTo(1);
  await page.setViewportSize({ width: 1280, height: 720 });

  // Numbered classes are coloured as labels, alike in a match and in the explorer.
  const swatches = page.getByRole('group', { name: 'Legend' }).locator('i');
  const colours = () => swatches.evaluateAll((all) => all.map(({ style }) => style.background));
  const inMatch = await colours();
  expect(inMatch).toHaveLength(2);
  await app.row('blogs').click();
  await app.openTab('Explore');
  await page.locator('.hubs button').first().click();
  await expect.poll(colours).toEqual(inMatch);

  await app.openTab('Matrix');
  const file = path.join(folder, 'matrix.png');
  await app.answer('save', file);
  await page.getByRole('button', { name: 'Save chart' }).click();
  // A slow machine, on which a heat map takes many frames to draw.
  await page.evaluate(() => {
    let now = Date.now();
    Date.now = () => (now += 1);
  });
  await page.getByText('Save as PNG').click();
  await page.getByText(/Saved .*matrix\.png/).waitFor();
  const lowerLeft = await app.electron.evaluate(
    ({ nativeImage }, bytes) => {
      const image = nativeImage.createFromBuffer(Buffer.from(bytes, 'base64'));
      const { width, height } = image.getSize();
      return [...image.crop({ x: width / 4, y: Math.round(0.7 * height), width: 1, height: 1 }).toBitmap()];
    },
    readFileSync(file, 'base64'),
  );
  expect(lowerLeft).not.toEqual([255, 255, 255, 255]);
});
