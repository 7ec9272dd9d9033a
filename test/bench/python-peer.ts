import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { ArrayFolder } from '../../electron/engine/project/storage/array-folder.ts';
import { packageRoot } from '../../electron/system/package-root.ts';

/** Runs one task of a script of this folder on a matrix and other named host arrays, and returns the JSON that it prints. */
export function runPython(python, script, task, { offsets, indices, values }, settings, others = {}) {
  const folder = new ArrayFolder(mkdtempSync(path.join(tmpdir(), 'weft-peer-')));
  try {
    for (const [name, array] of Object.entries({ offsets, indices, values, ...others }))
      if (array) folder.save(name, array);
    const args = [path.join(packageRoot, 'test/bench', script), task, folder.path, JSON.stringify(settings)];
    const printed = execFileSync(python, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
    return JSON.parse(printed.trim().split('\n').at(-1));
  } finally {
    folder.close();
    rmSync(folder.path, { recursive: true });
  }
}
