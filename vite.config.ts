// Bundles the window (out/renderer), its preload, and the Node side: main, the command, the library and the worker.
import vue from '@vitejs/plugin-vue';
import { chmodSync } from 'node:fs';
import path from 'node:path';
import { defineConfig, type Plugin } from 'vite';

const at = (file: string): string => path.join(import.meta.dirname, file);

const executableCommand: Plugin = {
  name: 'executable-command',
  writeBundle(_, bundle) {
    if ('cli.js' in bundle) chmodSync(at('out/node/cli.js'), 0o755);
  },
};

/** What a spec reaches by `import()` computes, so only the engine loads it. */
const withoutComputation: Plugin = {
  name: 'without-computation',
  enforce: 'pre',
  applyToEnvironment: ({ name }) => name === 'client',
  resolveId(id, importer, { kind }) {
    const computes = kind === 'dynamic-import' && importer?.includes('/electron/analyses/');
    return computes ? { id, external: true } : undefined;
  },
};

export default defineConfig({
  root: at('renderer'),
  cacheDir: at('out/cache/vite'),
  publicDir: false,
  logLevel: 'warn',
  // cosmos.gl imports it as a module, and the file that it offers to browsers is a plain script.
  resolve: { alias: { 'gl-bench': 'gl-bench/dist/gl-bench.module.js' } },
  plugins: [vue(), withoutComputation, executableCommand],
  build: {
    emptyOutDir: true,
    reportCompressedSize: false,
    license: { fileName: '.vite/licences.json' },
    rolldownOptions: { checks: { pluginTimings: false } },
  },
  builder: {},
  environments: {
    client: {
      // The page comes from the local disk, so its size matters little.
      build: {
        outDir: at('out/renderer'),
        target: 'chrome130',
        modulePreload: false,
        chunkSizeWarningLimit: 4000,
      },
    },
    preload: {
      resolve: { noExternal: true, external: ['electron'] },
      build: {
        outDir: at('out/preload'),
        target: 'chrome130',
        // A sandboxed preload cannot be an ES module.
        rolldownOptions: {
          input: at('electron/preload/preload.ts'),
          output: { format: 'cjs', entryFileNames: 'preload.cjs' },
        },
      },
    },
    ssr: {
      resolve: { noExternal: true, external: ['electron'] },
      build: {
        outDir: at('out/node'),
        target: 'node20',
        rolldownOptions: {
          input: {
            main: at('electron/main/main.ts'),
            worker: at('electron/engine/api/workers/worker.ts'),
            cli: at('electron/cli/main.ts'),
            library: at('electron/library/index.ts'),
          },
          output: {
            // Each file that the command loads at its start costs half a millisecond in each thread.
            codeSplitting: {
              groups: [
                { name: 'spare', test: /spare-worker\.ts$/, priority: 1 },
                { name: 'engine', tags: ['$initial'], minShareCount: 2 },
              ],
            },
            // Shorter text in ASCII is read sooner. The names stay, for the sake of stack traces.
            minify: { mangle: false, codegen: { asciiOnly: true } },
            chunkFileNames: 'chunks/[name]-[hash].js',
            banner: ({ name }) => (name === 'cli' ? '#!/usr/bin/env node' : ''),
          },
        },
      },
    },
  },
});
