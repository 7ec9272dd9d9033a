// Writes what a package needs beside the build, into out/package: the icons, and the licence notices.
import { Resvg } from '@resvg/resvg-js';
import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from './tools.ts';

interface Notice {
  name: string;
  version: string;
  identifier?: string;
  text?: string;
}

/** Compiled into the addon, or shipped beside the bundles. */
const UNBUNDLED = ['node-addon-api', '@duckdb/node-bindings', '@resvg/resvg-js'];
/** Desktops look only in the sizes that the hicolor theme lists, which end at 512. */
const LINUX_ICON_SIZES = [32, 48, 128, 256, 512];

const read = (...parts: string[]): string => readFileSync(path.resolve(root, ...parts), 'utf8');

function noticeOf(name: string): Notice {
  const folder = path.join(root, 'node_modules', name);
  const { version, license } = JSON.parse(read(folder, 'package.json')) as {
    version: string;
    license: string;
  };
  const [file] = globSync('LICEN[CS]E*', { cwd: folder });
  return { name, version, identifier: license, text: file && read(folder, file) };
}

/** The licence of the toolkit that the addon was built with, if there was one. */
function cudaLicence(): string[] {
  const [record] = globSync('out/native/CMakeFiles/*/CMakeCUDACompiler.cmake', { cwd: root });
  const toolkit = record && /CMAKE_CUDA_COMPILER_TOOLKIT_ROOT "(.+)"/.exec(read(record))?.[1];
  if (!toolkit) return [];
  const [file] = globSync(['EULA.txt', 'dist-info/*runtime*/licenses/*'], { cwd: toolkit });
  return file ? [`NVIDIA CUDA Toolkit\n\n${read(toolkit, file).trim()}`] : [];
}

function notices(): string {
  const lists = ['node', 'renderer'].map((bundle) => read('out', bundle, '.vite', 'licences.json'));
  const all = [...lists.flatMap((list) => JSON.parse(list) as Notice[]), ...UNBUNDLED.map(noticeOf)];
  const sections = all.map(
    ({ name, version, identifier = 'see below', text = '' }) =>
      `${name} ${version} (${identifier})\n\n${text.trim()}`,
  );
  return [read('resources', 'notices.txt').trim(), ...[...new Set(sections)].sort(), ...cudaLicence()].join(
    `\n\n${'-'.repeat(80)}\n\n`,
  );
}

function writeIcon(file: string, size: number): void {
  const icon = new Resvg(read('resources', 'icons', 'icon.svg'), {
    fitTo: { mode: 'width', value: size },
    font: { loadSystemFonts: false },
  });
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, icon.render().asPng());
}

const folder = path.join(root, 'out', 'package');
writeIcon(path.join(folder, 'icon.png'), 1024);
for (const size of LINUX_ICON_SIZES) writeIcon(path.join(folder, 'linux-icons', `${size}x${size}.png`), size);
writeFileSync(path.join(folder, 'notices.txt'), `${notices()}\n`);
