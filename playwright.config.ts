import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'test/e2e',
  testMatch: '**/*.test.ts',
  // The soak tests take much memory, and every core.
  workers: process.env.WEFT_SOAK ? 1 : 2,
  timeout: 180_000,
  retries: 0,
  expect: { timeout: 20_000 },
  forbidOnly: !!process.env.CI,
  reporter: 'list',
});
