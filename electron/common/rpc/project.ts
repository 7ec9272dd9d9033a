import type { Calls } from './call.ts';

export const projectCalls = {} satisfies Calls;

export type ProjectEvents = Record<never, never>;
