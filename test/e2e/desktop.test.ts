import { chromium } from '@playwright/test';
import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from './support/app.ts';

const boundsOf = (app) =>
  app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds());

test('the window opens where it was, and on a display that exists', async ({ launch, folder }) => {
  const bounds = { x: 40, y: 30, width: 1000, height: 640 };
  let app = await launch();
  await app.electron.evaluate(
    ({ BrowserWindow }, bounds) => BrowserWindow.getAllWindows()[0].setBounds(bounds),
    bounds,
  );
  await expect.poll(() => boundsOf(app)).toEqual(bounds);
  await app.quit();
  app = await launch();
  expect(await boundsOf(app)).toEqual(bounds);
  await app.quit();

  const faraway = { bounds: { ...bounds, x: 50_000, y: -9000 }, maximized: false };
  writeFileSync(path.join(folder, 'user-data', 'window.json'), JSON.stringify(faraway));
  app = await launch();
  const area = await app.electron.evaluate(({ screen }) => screen.getPrimaryDisplay().workArea);
  expect(await boundsOf(app)).toEqual({ ...bounds, x: area.x + area.width - bounds.width, y: area.y });
});

test("a run's progress shows in the taskbar, and goes when it ends", async ({ app }) => {
  await app.electron.evaluate(({ BrowserWindow }) => {
    globalThis.bars = [];
    BrowserWindow.getAllWindows()[0].setProgressBar = (value) => globalThis.bars.push(value);
  });
  const bars = () => app.electron.evaluate(() => globalThis.bars);
  await app.request('dataset.addSamples');
  const datasetId = await app.idOf('Sample film ratings');
  const request = {
    datasetId,
    analysis: 'als',
    parameters: { iterations: 10_000 },
    choice: { backend: 'cpu' },
  };
  const { value: ids } = await app.request('runs.start', [request]);
  await expect.poll(async () => (await bars()).some((value) => value >= 0 && value < 1)).toBe(true);
  await app.request('runs.cancel', { ids });
  await expect.poll(async () => (await bars()).at(-1)).toBe(-1);
});

test('with Vulkan on, a start under Wayland moves to X11 and opens its window', async ({
  program,
  folder,
}) => {
  test.skip(process.platform !== 'linux', 'Wayland is found on Linux.');
  writeFileSync(path.join(folder, 'settings.json'), JSON.stringify({ vulkan: true }));
  const flags = [
    '--no-sandbox',
    '--use-vulkan=swiftshader',
    '--remote-debugging-port=0',
    `--user-data-dir=${folder}`,
  ];
  spawn(program.file, [...program.args, ...flags, '--ozone-platform=wayland'], { stdio: 'ignore' });
  let browser;
  await expect(async () => {
    const [port] = readFileSync(path.join(folder, 'DevToolsActivePort'), 'utf8').split('\n');
    browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
  }).toPass();
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  try {
    await expect.poll(() => browser.contexts()[0].pages().length).toBe(1);
    await expect(browser.contexts()[0].pages()[0].getByRole('navigation', { name: 'Project' })).toBeVisible();
    const { commandLine } = await session.send('SystemInfo.getInfo');
    expect(commandLine).toMatch(/--ozone-platform=x11.*--enable-features=\S*Vulkan/);
  } finally {
    process.kill(-processInfo.find(({ type }) => type === 'browser').id, 'SIGKILL');
  }
});
