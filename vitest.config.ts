import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/{unit,conformance}/**/*.test.ts'],
    // The default leaves a core idle, which is half of a small CI machine.
    maxWorkers: '100%',
    testTimeout: 120_000,
    // A sanitizer's runtime goes into the processes that run the tests, and not into the one that compiles them.
    env: process.env.WEFT_PRELOAD ? { LD_PRELOAD: process.env.WEFT_PRELOAD } : {},
    hookTimeout: 120_000,
  },
});
