import type { Calls } from './call.ts';

export const datasetCalls = {} satisfies Calls;

export type DatasetEvents = Record<never, never>;
