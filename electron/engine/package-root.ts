import { existsSync } from 'node:fs';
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
