// Stands in for vitest in the portable bundle, which runs on a GPU machine that has only Node.
export { after as afterAll, afterEach, before as beforeAll, beforeEach, describe, it } from 'node:test';
