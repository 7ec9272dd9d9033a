// A ranking keeps the names of its first vertices in its result, so that it can be shown without its dataset.
import type { Dataset } from '../../common/dataset.ts';
import { displayNames } from '../../common/datasets/display-names.ts';
import type { RunRecord } from '../../common/run.ts';
import { sameRecord } from '../project/contents.ts';

export type RunResults = Record<string, RunRecord['result']>;

/** By the id of each run whose result would now have other names. */
export function renamedResults(dataset: Dataset, runs: readonly RunRecord[]): RunResults {
  const { id: datasetId, kind, nameAttributes } = dataset.record;
  if (kind !== 'graph') return {};
  const nameOf = nameAttributes?.vertices === undefined ? undefined : displayNames(dataset, 'vertices');
  const renamed = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(renamed);
    if (typeof value !== 'object' || value === null) return value;
    if (!('id' in value && 'score' in value))
      return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, renamed(part)]));
    const { id, score } = value;
    return { id, ...(nameOf && { name: nameOf(dataset.ids('vertices').codeOf(String(id))) }), score };
  };
  return Object.fromEntries(
    runs
      .filter((run) => run.datasetId === datasetId)
      .map((run) => [run, { ...run, result: renamed(run.result) as RunRecord['result'] }] as const)
      .filter(([before, after]) => !sameRecord(before, after))
      .map(([, { id, result }]) => [id, result]),
  );
}
