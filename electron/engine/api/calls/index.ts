import type { Call } from '../call.ts';

/** All that the engine can be asked. A thread loads an area when it first needs it, so that a command starts soon. */
const areas = {
  attributes: async () => (await import('./attributes.ts')).attributesCalls,
  compare: async () => (await import('./compare.ts')).compareCalls,
  dataset: async () => (await import('./dataset.ts')).datasetCalls,
  devices: async () => (await import('./devices.ts')).devicesCalls,
  explorer: async () => (await import('./explorer.ts')).explorerCalls,
  export: async () => (await import('./export.ts')).exportCalls,
  import: async () => (await import('./import.ts')).importCalls,
  matrix: async () => (await import('./matrix.ts')).matrixCalls,
  mining: async () => (await import('./mining.ts')).miningCalls,
  model: async () => (await import('./model.ts')).modelCalls,
  picture: async () => (await import('./picture.ts')).pictureCalls,
  project: async () => (await import('./project.ts')).projectCalls,
  runs: async () => (await import('./runs.ts')).runsCalls,
  spark: async () => (await import('./spark.ts')).sparkCalls,
  structure: async () => (await import('./structure.ts')).structureCalls,
  sweep: async () => (await import('./sweep.ts')).sweepCalls,
  table: async () => (await import('./table.ts')).tableCalls,
};

export type Calls = { [Area in keyof typeof areas]: Awaited<ReturnType<(typeof areas)[Area]>> };

export const areaNames = Object.keys(areas) as (keyof Calls)[];

const loaded: Partial<Record<keyof Calls, Promise<Record<string, Call>>>> = {};

export function callsOf(area: keyof Calls): Promise<Record<string, Call>> {
  return (loaded[area] ??= areas[area]());
}
