import type { DatasetRecord } from '../dataset.ts';
import { descriptors } from '../../analyses/catalogue.ts';
import type { RunRecord } from '../run.ts';

/** How a run on a graph treated direction. Undefined for any other run. */
export function directionUsed(
  { analysis, parameters }: RunRecord,
  dataset: DatasetRecord,
): string | undefined {
  const descriptor = descriptors.find(({ name }) => name === analysis);
  if (descriptor?.datasetKind !== 'graph') return undefined;
  if (dataset.directed === false) return 'on undirected edges';
  return descriptor.followsArcs?.(parameters) ? 'following direction' : 'ignoring direction';
}
