import type { Calls } from './call.ts';

export const experimentCalls = {} satisfies Calls;

export type ExperimentEvents = Record<never, never>;
