import type { Dataset } from '../../../common/dataset.ts';
import { displayNames } from '../../../common/datasets/display-names.ts';
import { highest } from '../vertices/order.ts';
import type { VertexScore } from './rankings.ts';

/** A run's record lists at most this many vertices. The rest are in its arrays. */
export const MOST_RECORDED_SCORES = 10_000;

export function describer(dataset: Dataset): (code: number) => Omit<VertexScore, 'score'> {
  const ids = dataset.ids('vertices');
  const named = dataset.record.nameAttributes?.vertices !== undefined;
  const nameOf = displayNames(dataset, 'vertices');
  return (code) => ({ id: ids.get(code), ...(named && { name: nameOf(code) }) });
}

export function topScores(dataset: Dataset, scores: Float64Array, count: number): VertexScore[] {
  const describe = describer(dataset);
  return highest(scores, count).map((code) => ({ ...describe(code), score: scores[code]! }));
}
