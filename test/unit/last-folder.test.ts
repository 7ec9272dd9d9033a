import { mkdirSync, rmSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import { inLastFolder } from '../../electron/main/desk/last-folder.ts';
import { useTemporaryFolder } from '../support/temporary-folder.ts';

const at = useTemporaryFolder();

it('a file dialog starts in the folder last chosen, if that is still there', async () => {
  const system = { open: vi.fn(async () => []), save: vi.fn(), message: vi.fn() };
  const startOf = async (kind, defaultPath?) => {
    await inLastFolder(system, at('last.json'))[kind]({ title: '', defaultPath });
    return system[kind].mock.lastCall[0].defaultPath;
  };
  mkdirSync(at('données'));
  system.open.mockResolvedValueOnce([at('données', 'ratings.csv')]);
  expect(await startOf('open')).toBeUndefined();
  expect(await startOf('open')).toBe(at('données'));
  expect(await startOf('save', 'lists.csv')).toBe(at('données', 'lists.csv'));
  expect(await startOf('save', at('study.weft'))).toBe(at('study.weft'));
  rmSync(at('données'), { recursive: true });
  system.save.mockResolvedValueOnce(at('lists.csv'));
  expect(await startOf('save', 'lists.csv')).toBe('lists.csv');
  expect(await startOf('open')).toBe(at());
});
