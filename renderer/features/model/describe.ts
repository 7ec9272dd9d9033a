import { nounsOf, type Nouns } from '../../../electron/common/datasets/words.ts';
import { formatQuantity } from '../../../electron/common/format.ts';
import type { Named } from '../../../electron/analyses/recommenders/questions/answers.ts';
import { taskOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { useProject } from '../../stores/project.ts';

const values = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 17 });

export function nounsFor({ datasetId }: RunRecord): Nouns {
  return nounsOf(useProject().dataset(datasetId) ?? { hasValue: true, hasTime: false });
}

export function isImplicit(run: RunRecord): boolean {
  return taskOf(run) === 'ranking';
}

/** A rating or a count, as it was typed. */
export function formatValue(value: number): string {
  return values.format(value);
}

export function formatScore(score: number): string {
  return score.toLocaleString('en-US', { minimumFractionDigits: 3, maximumFractionDigits: 3 });
}

/** The line under a name. `counted` is what its training entries are called. */
export function detailsOf({ id, name, ratings, about }: Named, counted: string): string {
  const trained = ratings > 0 ? formatQuantity(ratings, counted) : 'never trained';
  return [id !== name && `id ${id}`, trained, about].filter(Boolean).join(' · ');
}
