import type { Calls } from './call.ts';

export const miningCalls = {} satisfies Calls;

export type MiningEvents = Record<never, never>;
