import type { DatasetKind } from '../common/dataset.ts';

/** What is run on each sample dataset, with its defaults, to give a first result. */
export const sampleAnalyses: Record<DatasetKind, string> = { ratings: 'als', graph: 'cliques' };
