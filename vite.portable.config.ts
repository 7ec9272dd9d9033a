// Bundles the conformance suite and the benchmarks to run on plain Node, with nothing installed.
import { globSync } from 'node:fs';
import path from 'node:path';
import { defineConfig } from 'vite';

const entries = globSync(['test/conformance/*.test.ts', 'test/bench/main.ts']);

export default defineConfig({
  resolve: { alias: { vitest: path.resolve('test/support/node-runner.ts') } },
  ssr: { noExternal: true, external: ['@duckdb/node-api'] },
  logLevel: 'warn',
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'out/portable',
    rolldownOptions: {
      input: Object.fromEntries(
        entries.map((file) => [path.basename(file, '.ts').replace('main', 'bench'), file]),
      ),
      output: { chunkFileNames: 'chunks/[name]-[hash].js' },
    },
  },
});
