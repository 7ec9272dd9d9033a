import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

function findPackageRoot(folder: string): string {
  const parent = path.dirname(folder);
  return parent === folder || existsSync(path.join(folder, 'package.json'))
    ? folder
    : findPackageRoot(parent);
}

/** The same folder whether this runs from the source or from a bundle. */
export const packageRoot: string = findPackageRoot(path.dirname(fileURLToPath(import.meta.url)));

/** Where the packaged app keeps the files that must be real ones, such as a script for another program. */
export const unpackedRoot: string = packageRoot.replace(/\.asar$/, '.asar.unpacked');

export function addonFile(): string {
  return process.env.WEFT_ADDON ?? path.join(packageRoot, 'out', 'native', 'weft.node');
}

/** Loads a package with native code, which is never bundled. A worker thread cannot resolve one in the archive. */
export function requireNative<Module>(name: string): Module {
  return createRequire(path.join(unpackedRoot, 'package.json'))(name) as Module;
}
