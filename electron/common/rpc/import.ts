import type { Calls } from './call.ts';

export const importCalls = {} satisfies Calls;

export type ImportEvents = Record<never, never>;
