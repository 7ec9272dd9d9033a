import path from 'node:path';
import { defineConfig } from 'vitest/config';

const { WEFT_PRELOAD, WEFT_SOAK } = process.env;

export default defineConfig({
  test: {
    include: ['test/{unit,conformance}/**/*.test.ts'],
    // The default leaves a core idle, which is half of a small CI machine.
    maxWorkers: '100%',
    retry: 0,
    // These only end a test that hangs.
    testTimeout: WEFT_SOAK ? 1_200_000 : 240_000,
    hookTimeout: 240_000,
    // Node runs the TypeScript itself, and keeps what it compiled for the next process or thread.
    experimental: { viteModuleRunner: false, nodeLoader: false },
    env: {
      NODE_COMPILE_CACHE: path.join(import.meta.dirname, 'out', 'cache', 'node'),
      // A sanitizer's runtime goes only into the processes that run the tests. Faults between threads need many.
      ...(WEFT_PRELOAD && {
        LD_PRELOAD: WEFT_PRELOAD,
        NODE_OPTIONS: `--require ${JSON.stringify(path.join(import.meta.dirname, 'test/support/eight-cores.cjs'))}`,
      }),
    },
  },
});
