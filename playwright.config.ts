import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'test/e2e',
  testMatch: '**/*.test.ts',
  grepInvert: process.env.WEFT_SOAK ? undefined : /@soak/,
  // The soak tests measure stalls, and so need the machine to themselves.
  workers: process.env.WEFT_SOAK ? 1 : 2,
  timeout: 180_000,
  retries: 0,
  expect: { timeout: 20_000 },
  forbidOnly: !!process.env.CI,
  reporter: 'list',
});
