// Stands in for Electron, so that the tests can run the built page in the browser that WEFT_CHROMIUM names.
// The engine runs in the test's own process, and Playwright carries the messages.
import { chromium } from '@playwright/test';
import path from 'node:path';
import { GPU_CHANNEL } from '../../../electron/common/bridge.ts';
import { openApi } from '../../../electron/engine/api/api.ts';
import { Dispatcher } from '../../../electron/main/desk/dispatcher.ts';
import { packageRoot } from '../../../electron/system/package-root.ts';

/** Runs in the page, in the preload's place. */
function bridge(gpuChannel) {
  const [listeners, ports, gpuWorkers] = [new Set(), [], []];
  // Only Electron tells a worker that its port has closed.
  window.Worker = class extends Worker {
    postMessage(message, transfer) {
      if (transfer?.[0] instanceof MessagePort) gpuWorkers.push(this);
      super.postMessage(message, transfer);
    }
  };
  window.weft = {
    post: (message) => void window.toEngine('request', message),
    listen: (listener) => listeners.add(listener) && (() => listeners.delete(listener)),
  };
  window.fromEngine = {
    message: (message) => listeners.forEach((listener) => listener(new Set([message]))),
    gpuOpened(id) {
      const { port1, port2 } = new MessageChannel();
      (ports[id] = port1).onmessage = ({ data }) => void window.toEngine('gpu', id, data);
      window.postMessage(gpuChannel, '/', [port2]);
    },
    gpu: (id, message) => ports[id].postMessage(message),
    gpuClosed: (id) => gpuWorkers[id].terminate(),
  };
  window.addEventListener('drop', ({ dataTransfer }) =>
    window.toEngine('drop', ...[...dataTransfer.files].map(({ name }) => name)),
  );
}

/** As much of Playwright's `_electron.launch` as the tests tagged `@chromium` use. Dropped files must be in `cwd`. */
export async function launchInChromium({ cwd, args }) {
  const browser = await chromium.launch({
    executablePath: process.env.WEFT_CHROMIUM,
    args: ['--enable-unsafe-swiftshader', ...args.filter((word) => /^--(?!user-data-dir)/.test(word))],
  });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  let sent = Promise.resolve();
  function toPage(...call) {
    const send = () => page.evaluate(([name, ...rest]) => window.fromEngine?.[name](...rest), call);
    sent = sent.then(send).catch((error) => page.isClosed() || console.error(error));
  }

  const ports = [];
  function relayGpu(port) {
    const id = ports.push(port) - 1;
    toPage('gpuOpened', id);
    port.on('message', (message) => toPage('gpu', id, message));
    port.on('close', () => toPage('gpuClosed', id));
  }
  const dialog = {};
  const dialogs = {
    open: async (options) => (await dialog.showOpenDialog(null, options)).filePaths,
    save: async (options) => (await dialog.showSaveDialog(null, options)).filePath || undefined,
    message: async (options) => (await dialog.showMessageBox(null, options)).response,
  };
  const userDataFolder = path.join(cwd, 'user-data');
  const api = openApi({ workingRoot: path.join(userDataFolder, 'working'), relayGpu });
  const dispatcher = new Dispatcher(api, { dialogs, userDataFolder, showDocument() {} }, (m, payload) =>
    toPage('message', { t: 'q', m, a: [payload] }),
  );
  dispatcher.openFiles(args.slice(1).filter((word) => !word.startsWith('--')));
  const heard = {
    request: async ({ i, m, a }) => toPage('message', { t: 's', i, r: await dispatcher.handle(m, a[0]) }),
    gpu: (id, message) => ports[id].postMessage(message),
    drop: (...names) => dispatcher.openFiles(names.map((name) => path.join(cwd, name))),
  };
  await page.exposeFunction('toEngine', (name, ...rest) => heard[name](...rest));
  await page.addInitScript(bridge, GPU_CHANNEL);
  // Every request is answered from the disk. The name only makes the page a secure context, which WebGPU needs.
  await page.context().route('**', (route) =>
    route.fulfill({
      path: path.join(packageRoot, 'out/renderer', new URL(route.request().url()).pathname),
    }),
  );

  const getMenuItemById = (name) => ({ click: () => dispatcher.command({ name }) });
  const electron = { dialog, Menu: { getApplicationMenu: () => ({ getMenuItemById }) } };
  return {
    evaluate: async (body, argument) => body(electron, argument),
    firstWindow: () => page.goto('http://localhost/index.html').then(() => page),
    process: () => ({ exitCode: browser.isConnected() ? null : 0, signalCode: null }),
    close: () => api.close().finally(() => browser.close()),
  };
}
