import { readFileSync } from 'node:fs';
import path from 'node:path';
import { packageRoot } from '../../electron/system/package-root.ts';

export const readPage = (page) => readFileSync(path.join(packageRoot, page), 'utf8').replaceAll('\r', '');

export function blocksOf(page, language) {
  return [...readPage(page).matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))].map(
    ([, code]) => code,
  );
}

/** The library's examples as one program: the later ones go on from the first. */
export function libraryExample() {
  const [first, ...later] = blocksOf('docs/reference/library.md', 'js');
  return first.replace('} finally {', `${later.join('')}} finally {`);
}
