// Installs the package as a user would, outside the checkout. It needs the registry, and takes a few minutes.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, describe, expect, it } from 'vitest';
import { packageRoot } from '../../electron/system/package-root.ts';
import { oldestNode } from '../support/cli.ts';

const scratch = mkdtempSync(path.join(tmpdir(), 'weft-install-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

// Nothing of the checkout may help: not its tools, and not the settings that its npm passes down.
const outsidePath = process.env.PATH.split(path.delimiter).filter(
  (folder) => !folder.includes('node_modules'),
);
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(command|lifecycle|package|config_(local_prefix|allow))/.test(name),
    ),
  ),
  PATH: [path.dirname(oldestNode), ...outsidePath].join(path.delimiter),
};
const run = (cwd, program, ...words) =>
  execFileSync(program, words, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });

const sources = {
  'a tarball': () =>
    path.join(
      scratch,
      run(packageRoot, 'npm', 'pack', '--silent', '--pack-destination', scratch).trim().split('\n').at(-1),
    ),
  'a git URL': () =>
    `git+${pathToFileURL(packageRoot)}#${run(packageRoot, 'git', 'rev-parse', 'HEAD').trim()}`,
};

describe.each(Object.keys(sources))('installed from %s', (source) => {
  it('runs ALS and mining, and the library imports with its types', { timeout: 900_000 }, () => {
    const folder = path.join(scratch, source.replaceAll(' ', '-'));
    const write = (name, text) => writeFileSync(path.join(folder, name), text);
    mkdirSync(folder);
    write('package.json', JSON.stringify({ private: true, type: 'module' }));
    run(folder, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', sources[source]());
    const weft = (...words) =>
      JSON.parse(run(folder, path.join('node_modules', '.bin', 'weft'), ...words, '--json')).result;

    const ratings = Array.from(
      { length: 3000 },
      (_, at) => `u${at % 100},i${at % 31},${1 + ((at % 100) % 3) + ((at % 31) % 2)}`,
    );
    write('ratings.csv', ['user,item,rating', ...ratings].join('\n'));
    expect(weft('als', 'ratings.csv').testRmse).toBeLessThan(0.2);
    write('square.txt', '1 2\n1 3\n1 4\n2 3\n2 4\n3 4\n');
    expect(weft('match', 'square.txt', '--pattern', 'cycle-4')).toMatchObject({
      subgraphs: '3',
      embeddings: '24',
    });

    write(
      'use.ts',
      `import { openBackend } from 'weft';
      const backend = await openBackend({ backend: 'cpu' });
      const zeros: Float32Array = await backend.read(await backend.allocate('float32', 3));
      // @ts-expect-error The types must be real ones, which know that there is no such element type.
      export const wrong = () => backend.allocate('float8', 3);
      console.log(zeros.join());
      backend.close();`,
    );
    run(
      folder,
      process.execPath,
      path.join(packageRoot, 'node_modules/typescript/bin/tsc'),
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2023',
      'use.ts',
    );
    expect(run(folder, oldestNode, 'use.js').trim()).toBe('0,0,0');
  });
});
