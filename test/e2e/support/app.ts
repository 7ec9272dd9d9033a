import { _electron, test as base, expect } from '@playwright/test';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { packageRoot } from '../../../electron/system/package-root.ts';
import { excuses } from '../../../resources/scripts/excuses.ts';

export { expect };

/** Runs in the main process. A dialog with no answer prepared is backed out of, or told not to save. */
function stubDialogs({ dialog }) {
  const stubs = (globalThis.dialogStubs = { open: [], save: [], message: [], shown: [] });
  const next = (kind, options) => {
    stubs.shown.push({ kind, ...options });
    return stubs[kind].shift();
  };
  dialog.showOpenDialog = async (_, options) => {
    const filePaths = next('open', options) ?? [];
    return { canceled: filePaths.length === 0, filePaths };
  };
  dialog.showSaveDialog = async (_, options) => {
    const filePath = next('save', options) ?? '';
    return { canceled: !filePath, filePath };
  };
  dialog.showMessageBox = async (_, options) => {
    const label = next('message', options);
    const at = options.buttons.findIndex((text) =>
      label ? text === label : /^(don.t save|discard)/i.test(text),
    );
    if (label && at < 0) throw new Error(`"${options.message}" has no button "${label}"`);
    return { response: at < 0 ? (options.cancelId ?? 0) : at };
  };
}

/** The built app in a real window. */
class App {
  /** Uncaught errors and content-policy violations. Any left here at the end fail the test. */
  errors = [];

  constructor(electron, page) {
    this.electron = electron;
    this.process = electron.process();
    this.page = page;
    page.on('pageerror', (error) => this.errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
  }

  /** Prepares the next dialog's answer: `open` takes paths, `save` a path, and `message` a button's label. */
  answer(kind, value) {
    const given = kind === 'open' ? [value].flat() : value;
    return this.electron.evaluate(
      (_, [kind, given]) => globalThis.dialogStubs[kind].push(given),
      [kind, given],
    );
  }

  dialogsShown() {
    return this.electron.evaluate(() => globalThis.dialogStubs.shown);
  }

  /** Clicks the menu item of a command, such as `save`. */
  menu(id) {
    return this.electron.evaluate(
      ({ Menu }, id) => Menu.getApplicationMenu().getMenuItemById(id).click(),
      id,
    );
  }

  title() {
    return this.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getTitle());
  }

  /** Drags files onto the window, as the system would. */
  async drop(...files) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    const send = (type) => session.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
    await send('dragEnter');
    await this.page.getByText('Drop a data file or a project').waitFor();
    await send('dragOver');
    await send('drop');
  }

  /** Sends one request through the preload's bridge, and returns `{ value }` or `{ failure }`. */
  request(name, input) {
    return this.page.evaluate(
      ([m, input]) =>
        new Promise((resolve) => {
          const i = crypto.randomUUID();
          const stop = window.weft.listen(([message]) => {
            if (message.i !== i) return;
            stop();
            resolve(message.r);
          });
          window.weft.post({ t: 'q', i, m, a: [input] });
        }),
      [name, input],
    );
  }

  /** A dataset's or a run's row in the sidebar. */
  row(name) {
    return this.page.getByRole('treeitem').filter({ has: this.page.getByText(name, { exact: true }) });
  }

  /** The sidebar draws only the rows in sight, so this scrolls it until it has drawn this one. */
  async reveal(row) {
    const list = this.page.locator('.v-vl', { has: this.page.getByRole('tree') });
    await expect(async () => {
      if ((await row.count()) === 0)
        await list.evaluate((box) => {
          const atEnd = box.scrollTop + box.clientHeight >= box.scrollHeight - 1;
          box.scrollTop = atEnd ? 0 : box.scrollTop + box.clientHeight;
        });
      await row.waitFor({ state: 'attached', timeout: 300 });
    }).toPass({ intervals: [0] });
    return row;
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true });
  }

  async idOf(name) {
    return (await this.row(name).getAttribute('id')).replace('row-', '');
  }

  openTab(name) {
    return this.page.getByRole('tab', { name, exact: true }).click();
  }

  /** The body rows of a table. */
  tableRows(name) {
    return this.page.getByRole('table', { name, exact: true }).locator('tbody tr');
  }

  /** The figure on a tile, such as "Test RMSE". */
  tile(name) {
    return this.page.getByRole('group', { name, exact: true }).getByRole('definition').first();
  }

  /** The first status of the main pane: on a run's page, its state. */
  status() {
    return this.page.getByRole('main').getByRole('status').first();
  }

  /** Cancels the run that is shown. The app's processes may then do at most a second's work on each core. */
  async cancelPromptly() {
    const stop = this.page.getByRole('main').getByRole('button', { name: /^(Cancel$|Stop, and keep)/ });
    await stop.evaluate((button) => {
      window.cancelAndWait = async () => {
        button.click();
        while (button.isConnected) await new Promise((resolve) => setTimeout(resolve, 10));
      };
    });
    // Metered from the main process, so that the run's work during the test's own delays does not count.
    const seconds = await this.electron.evaluate(async ({ app, BrowserWindow }) => {
      const used = () => app.getAppMetrics().reduce((sum, { cpu }) => sum + cpu.cumulativeCPUUsage, 0);
      const before = used();
      await BrowserWindow.getAllWindows()[0].webContents.executeJavaScript('cancelAndWait()');
      return used() - before;
    });
    expect(seconds, 'Processor time after the cancel').toBeLessThan(availableParallelism());
    await expect(this.status()).toHaveText('Cancelled');
  }

  /** Saves a project that has no file yet. */
  async saveAs(file) {
    await this.answer('save', file);
    await this.menu('save');
    await expect.poll(() => this.title()).toBe(`${path.parse(file).name} – Weft`);
  }

  async quit() {
    if (this.process.exitCode === null && this.process.signalCode === null) await this.electron.close();
  }

  /** Ends the process with no chance to tidy up. */
  async kill() {
    const closed = this.electron.waitForEvent('close');
    process.kill(await this.electron.evaluate(() => process.pid), 'SIGKILL');
    await closed;
  }
}

/**
 * Fixtures: `folder` is a temporary folder; `write(name, text)` makes a file in it; `launch(...arguments)`
 * starts the app, each time with the same fresh user-data folder; `app` is one already launched.
 * A test tagged `@soak` is skipped outside the soak tier.
 */
export const test = base.extend({
  tier: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    ({}, use, info) => {
      info.skip(info.tags.includes('@soak') && !process.env.WEFT_SOAK, excuses.soak);
      return use();
    },
    { auto: true },
  ],

  /** The program to start, and its first arguments. */
  program: [{ file: createRequire(import.meta.url)('electron'), args: [packageRoot] }, { option: true }],

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async folder({}, use) {
    const folder = mkdtempSync(path.join(tmpdir(), 'weft-e2e-'));
    await use(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  },

  async write({ folder }, use) {
    await use((name, contents) => {
      writeFileSync(path.join(folder, name), contents);
      return path.join(folder, name);
    });
  },

  async launch({ folder, program }, use) {
    const apps = [];
    await use(async (...extra) => {
      const gpu = extra.includes('--enable-unsafe-webgpu') ? [] : ['--disable-gpu'];
      const start = process.env.WEFT_CHROMIUM
        ? (await import('./in-chromium.ts')).launchInChromium
        : (options) => _electron.launch(options);
      const electron = await start({
        executablePath: program.file,
        cwd: folder,
        args: [...program.args, `--user-data-dir=${path.join(folder, 'user-data')}`, ...gpu, ...extra],
      });
      await electron.evaluate(stubDialogs);
      const app = new App(electron, await electron.firstWindow());
      apps.push(app);
      // Each click would otherwise wait for a list or a dialog to stop moving.
      await app.page.emulateMedia({ reducedMotion: 'reduce' });
      await app.page.getByRole('navigation', { name: 'Project' }).waitFor();
      return app;
    });
    for (const app of apps) await app.quit();
    expect(apps.flatMap(({ errors }) => errors)).toEqual([]);
  },

  async app({ launch }, use) {
    await use(await launch());
  },
});
