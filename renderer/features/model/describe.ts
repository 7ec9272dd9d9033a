import { formatQuantity } from '../../../electron/common/format.ts';
import type { Named } from '../../../electron/analyses/recommenders/questions/answers.ts';
import { taskOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import type { RunRecord } from '../../../electron/common/run.ts';

const values = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 17 });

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

/** The line under a name. */
export function detailsOf({ id, name, ratings, about }: Named): string {
  const trained = ratings > 0 ? formatQuantity(ratings, 'rating') : 'never trained';
  return [id !== name && `id ${id}`, trained, about].filter(Boolean).join(' · ');
}
