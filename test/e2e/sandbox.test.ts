import { once } from 'node:events';
import { createServer } from 'node:http';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageRoot } from '../../electron/system/package-root.ts';
import { expect, test } from './support/app.ts';

test('the page has no Node, runs only its own scripts, and reaches neither disk nor network', async ({
  app,
  write,
}) => {
  const { page, electron } = app;
  const preferences = await electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
  expect(await page.evaluate(() => [typeof require, typeof process, Object.keys(window.weft)])).toEqual([
    'undefined',
    'undefined',
    ['post', 'listen'],
  ]);

  let visits = 0;
  const server = createServer((_, response) => response.end(String(++visits))).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const address = `http://127.0.0.1:${server.address().port}/`;
  const outcome = await page.evaluate(
    async ([address, file]) => {
      const script = Object.assign(document.createElement('script'), { textContent: 'window.ran = true' });
      document.head.append(script);
      const fetched = await Promise.allSettled([address, file].map((url) => fetch(url, { mode: 'no-cors' })));
      return {
        ran: 'ran' in window,
        fetched: fetched.map(({ status }) => status),
        opened: window.open(address),
        notifications: await Notification.requestPermission(),
      };
    },
    [address, pathToFileURL(write('private.txt', 'text')).href],
  );
  expect(outcome).toEqual({
    ran: false,
    fetched: ['rejected', 'rejected'],
    opened: null,
    notifications: 'denied',
  });

  const stayed = await electron.evaluate(({ BrowserWindow }, address) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    return new Promise((resolve) => {
      webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented));
      void webContents.executeJavaScript(`location.href = ${JSON.stringify(address)}`);
    });
  }, address);
  server.close();
  expect({ stayed, visits, windows: electron.windows().length }).toEqual({
    stayed: true,
    visits: 0,
    windows: 1,
  });
  expect(app.errors.splice(0).join()).toContain('Content Security Policy');
});

test('the gate refuses bad messages, paths that were not chosen, and other windows', async ({
  app,
  write,
}) => {
  await app.page.evaluate(() =>
    [null, 7, { t: 's' }, { t: 'q', m: {}, a: 1 }].forEach((junk) => window.weft.post(junk)),
  );
  expect((await app.request('runs.start', [{ datasetId: '../x' }])).failure.message).toContain(
    'is not valid',
  );
  const file = write('other.weft', 'text');
  expect((await app.request('project.open', { path: file })).failure.message).toContain('was not chosen');

  // A second window has the same page and preload. Answers go to the first, where they would be seen.
  await app.page.evaluate(() => {
    window.answered = [];
    window.weft.listen(([{ i }]) => window.answered.push(i));
  });
  await app.electron.evaluate(
    async ({ BrowserWindow, ipcMain }, preload) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload } });
      await other.loadURL(
        BrowserWindow.getAllWindows()
          .find((window) => window !== other)
          .webContents.getURL(),
      );
      const arrived = new Promise((resolve) =>
        ipcMain.on('weft:rpc', (_, { i }) => i === 'stranger' && resolve()),
      );
      await other.webContents.executeJavaScript(
        `weft.post({ t: 'q', i: 'stranger', m: 'runs.live', a: [] })`,
      );
      await arrived;
      other.destroy();
    },
    path.join(packageRoot, 'out/preload/preload.cjs'),
  );
  expect(await app.request('runs.live')).toEqual({ value: null });
  expect(await app.page.evaluate(() => window.answered)).not.toContain('stranger');
});
