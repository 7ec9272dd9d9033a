import type { DatasetRecord } from '../electron/common/dataset.ts';
import type { Descriptor } from '../electron/common/parameters/descriptor.ts';
import { descriptors } from '../electron/analyses/catalogue.ts';
import type { RunRecord } from '../electron/common/run.ts';
import { screensOf } from './feature.ts';

export function analysesFor({ kind }: DatasetRecord): Descriptor[] {
  return descriptors.filter(({ datasetKind }) => datasetKind === kind);
}

/** Undefined for a run that a later version of Weft made. */
export function descriptorOf(run: RunRecord): Descriptor | undefined {
  return descriptors.find(({ name }) => name === run.analysis);
}

export function headlineOf(run: RunRecord): string {
  return (run.status === 'done' && screensOf(run.analysis).headline?.(run)) || '';
}
