import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import path from 'node:path';
import { packageRoot } from '../../../electron/system/package-root.ts';

/** Packages the last build as a release would be, on the Electron that the tests use. Returns the program. */
export function packageInto(folder) {
  const electron = createRequire(import.meta.url)('electron');
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const version = execFileSync(electron, ['-p', 'process.versions.electron'], { env, encoding: 'utf8' });
  const settings = {
    electronDist: path.dirname(electron),
    electronVersion: version.trim(),
    'directories.output': folder,
  };
  const flags = Object.entries(settings).map(([name, value]) => `-c.${name}=${value}`);
  execFileSync(process.execPath, ['node_modules/electron-builder/cli.js', '--linux', 'dir', ...flags], {
    cwd: packageRoot,
  });
  return path.join(
    folder,
    process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`,
    'weft-app',
  );
}
