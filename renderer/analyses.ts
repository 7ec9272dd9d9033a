import type { AnalysisSpec } from '../electron/analyses/spec.ts';
import { specs } from '../electron/analyses/specs.ts';
import type { DatasetRecord } from '../electron/common/dataset.ts';

export function analysesFor({ kind }: DatasetRecord): AnalysisSpec[] {
  return specs.filter(({ datasetKind }) => datasetKind === kind);
}
