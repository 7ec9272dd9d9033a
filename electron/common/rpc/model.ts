import type { Calls } from './call.ts';

export const modelCalls = {} satisfies Calls;

export type ModelEvents = Record<never, never>;
