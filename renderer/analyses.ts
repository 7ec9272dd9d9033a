import { questions } from '../electron/analyses/question.ts';
import type { AnalysisSpec } from '../electron/analyses/spec.ts';
import { specs } from '../electron/analyses/specs.ts';
import type { DatasetRecord } from '../electron/common/dataset.ts';

export function analysesFor({ kind }: DatasetRecord): AnalysisSpec[] {
  return specs.filter(({ datasetKind }) => datasetKind === kind);
}

/** A tab for each, under the question that it answers. */
export function tabsOf(analyses: AnalysisSpec[]): { id: string; title: string; group: string }[] {
  return Object.entries(questions).flatMap(([key, group]) =>
    analyses
      .filter(({ question = 'other' }) => question === key)
      .map(({ name, label }) => ({ id: name, title: label, group })),
  );
}
