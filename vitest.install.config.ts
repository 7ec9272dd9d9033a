import { defineConfig } from 'vitest/config';

// Removing two installations takes longer than a hook is given by default.
export default defineConfig({ test: { include: ['test/install/*.test.ts'], hookTimeout: 240_000 } });
