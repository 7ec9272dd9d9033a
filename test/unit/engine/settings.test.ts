import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { defaultSettings } from '../../../electron/common/settings.ts';
import { SettingsStore } from '../../../electron/main/desk/settings-store.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'weft-settings-'));
const file = path.join(folder, 'settings.json');
const store = new SettingsStore(folder);
afterAll(() => rmSync(folder, { recursive: true }));

it.each(['', '{"choice":', 'null', '[1]', '{"choice":{"backend":"abacus"}}'])(
  'takes the defaults for %j',
  (text) => {
    writeFileSync(file, text);
    expect(store.read()).toEqual(defaultSettings);
  },
);

it("keeps the sound settings beside a damaged one, and a later version's", () => {
  writeFileSync(file, '{"choice":7,"vulkan":true,"later":1}');
  expect(store.read()).toEqual({ ...defaultSettings, vulkan: true });
  store.change({ choice: { backend: 'spark' } });
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({
    choice: { backend: 'spark' },
    vulkan: true,
    later: 1,
  });
  expect(store.localChoice().backend).toBe('auto');
});
