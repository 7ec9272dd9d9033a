import { flipFuses, FuseState, FuseV1Options, FuseVersion, getCurrentFuseWire } from '@electron/fuses';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { test as base, expect } from './support/app.ts';
import { importFile } from './support/import-file.ts';
import { packageInto } from './support/packaged.ts';

const SOAK = { tag: '@soak' };

const test = base.extend({
  release: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const folder = mkdtempSync(path.join(tmpdir(), 'weft-package-'));
      const file = packageInto(folder);
      const fuses = await getCurrentFuseWire(file);
      // Playwright drives the main process through the inspector.
      await flipFuses(file, { version: FuseVersion.V1, [FuseV1Options.EnableNodeCliInspectArguments]: true });
      await use({ file, fuses });
      rmSync(folder, { recursive: true });
    },
    { scope: 'worker', timeout: 300_000 },
  ],
  program: ({ release }, use) => use({ file: release.file, args: [] }),
});

test.skip(process.platform !== 'linux', 'The packaged app is tested on Linux');

test('the release has its fuses set, and carries its notices', SOAK, ({ release: { file, fuses } }) => {
  const wanted = {
    RunAsNode: false,
    EnableNodeOptionsEnvironmentVariable: false,
    EnableNodeCliInspectArguments: false,
    GrantFileProtocolExtraPrivileges: false,
    EnableEmbeddedAsarIntegrityValidation: true,
    OnlyLoadAppFromAsar: true,
  };
  for (const [name, on] of Object.entries(wanted)) {
    expect(fuses[FuseV1Options[name]], name).toBe(on ? FuseState.ENABLE : FuseState.DISABLE);
  }
  const notices = readFileSync(path.join(path.dirname(file), 'resources', 'notices.txt'), 'utf8');
  for (const name of ['echarts', 'vue-echarts', 'zod', 'yauzl', '@duckdb/node-bindings'])
    expect(notices).toContain(`\n${name} `);
});

test(
  'the packaged app trains, mines, exports and opens projects, and stays off the network',
  SOAK,
  async ({ launch, write, folder, release }) => {
    const netLog = path.join(folder, 'net-log.json');
    let app = await launch(`--log-net-log=${netLog}`);
    expect(await app.electron.evaluate(({ app }) => [app.isPackaged, app.getAppPath()])).toEqual([
      true,
      path.join(path.dirname(release.file), 'resources', 'app.asar'),
    ]);

    await app.page.getByRole('button', { name: 'Try the samples' }).click();
    await expect(app.row('ALS 1').getByLabel('Done')).toBeVisible();
    const rmse = app.tile('Test RMSE');
    expect(Number(await rmse.innerText())).toBeLessThan(1);

    const edges = Array.from({ length: 10 }, (_, a) =>
      Array.from({ length: a }, (_, b) => `${a} ${b}`),
    ).flat();
    await importFile(app, write('complete.txt', edges.join('\n')));
    await app.button('New run').click();
    await app.button('Start').click();
    await expect(app.page.getByRole('row', { name: '3 120' })).toBeVisible();

    // These two need the native modules that are unpacked beside the addon.
    for (const [offer, name, start] of [
      ['Counts as Parquet', 'counts.parquet', /^PAR1/],
      ['Chart: Cliques by size as PNG', 'chart.png', /^.PNG/],
    ]) {
      await app.answer('save', path.join(folder, name));
      await app.menu('export');
      await app.button(offer).click();
      await expect(app.page.getByText(name).first()).toBeVisible();
      expect(readFileSync(path.join(folder, name), 'latin1')).toMatch(start);
    }

    const project = path.join(folder, 'my study.weft');
    await app.saveAs(project);
    await app.menu('new');
    await expect.poll(() => app.title()).toBe('Untitled – Weft');

    // A double-click starts the program again, with the file's name.
    const flags = ['--no-sandbox', `--user-data-dir=${path.join(folder, 'user-data')}`];
    const [status] = await once(spawn(release.file, [...flags, 'my study.weft'], { cwd: folder }), 'exit');
    expect(status).toBe(0);
    await expect.poll(() => app.title()).toBe('my study – Weft');
    await app.quit();

    const { events } = JSON.parse(readFileSync(netLog, 'utf8'));
    const asked = events.flatMap(({ params }) => params?.url ?? params?.host ?? params?.address ?? []);
    expect(asked.filter((place) => !place.startsWith('weft:'))).toEqual([]);

    app = await launch(project);
    await expect(app.row('complete')).toBeVisible();
  },
);
