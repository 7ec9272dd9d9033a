import { questions } from '../electron/analyses/question.ts';
import type { AnalysisSpec } from '../electron/analyses/spec.ts';
import { specs } from '../electron/analyses/specs.ts';
import type { DatasetRecord } from '../electron/common/dataset.ts';
import { nounsOf } from '../electron/common/datasets/words.ts';

export function analysesFor({ kind }: DatasetRecord): AnalysisSpec[] {
  return specs.filter(({ datasetKind }) => datasetKind === kind);
}

/** A tab for each of the dataset's analyses, under the question that it answers. A log seldom needs ratings predicted. */
export function tabsOf(
  analyses: AnalysisSpec[],
  dataset: DatasetRecord,
): { id: string; title: string; group: string }[] {
  const isLast = ([key]: string[]): number => Number(key === 'rating' && nounsOf(dataset).isLog);
  const inOrder = Object.entries(questions).sort((a, b) => isLast(a) - isLast(b));
  return inOrder.flatMap(([key, group]) =>
    analyses
      .filter(({ question = 'other' }) => question === key)
      .map(({ name, label }) => ({ id: name, title: label, group })),
  );
}
