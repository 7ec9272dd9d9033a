// What sets the recommenders apart, for the screens and commands that serve them all.
import { als, implicitAls } from '../descriptors/als.ts';
import { lightGcn, starGcn } from '../descriptors/gnn.ts';
import { formatCount, formatDecimal } from '../format.ts';
import type { RunRecord } from '../run.ts';

/** Those with one task have the same result and the same figures, and so can be compared. */
export type RecommenderTask = 'rating' | 'ranking';

export interface Recommender {
  task: RecommenderTask;
  /** What a point of its history is. Its parameter of that name, in the plural, is the most that it takes. */
  round: 'iteration' | 'epoch';
}

export const recommenders = new Map<string, Recommender>([
  [als.name, { task: 'rating', round: 'iteration' }],
  [implicitAls.name, { task: 'ranking', round: 'iteration' }],
  [starGcn.name, { task: 'rating', round: 'epoch' }],
  [lightGcn.name, { task: 'ranking', round: 'epoch' }],
]);

type Run = Pick<RunRecord, 'analysis' | 'parameters'>;

export function taskOf({ analysis }: Pick<Run, 'analysis'>): RecommenderTask | undefined {
  return recommenders.get(analysis)?.task;
}

export function roundOf({ analysis }: Pick<Run, 'analysis'>): Recommender['round'] {
  return recommenders.get(analysis)?.round ?? 'iteration';
}

export function roundTitle(run: Pick<Run, 'analysis'>): string {
  return roundOf(run) === 'epoch' ? 'Epoch' : 'Iteration';
}

export function mostRounds(run: Run): number {
  return Number(run.parameters[`${roundOf(run)}s`]);
}

/** A graph recommender learns nothing from the validation rows, but the model that it keeps has them as edges. */
export function readsValidation({ analysis }: Pick<Run, 'analysis'>): boolean {
  return analysis === starGcn.name || analysis === lightGcn.name;
}

/** Why a model's scores come without their parts, if they do. */
export function whyUnexplained({ analysis }: Pick<Run, 'analysis'>): string | undefined {
  return analysis === starGcn.name
    ? 'STAR-GCN gives no reasons: its scores come out of a network, and are not a sum over the rated items.'
    : undefined;
}

/** Implicit ALS sums its loss over every cell, and LightGCN takes a mean. */
export function formatLoss(loss: unknown): string {
  return Number(loss) < 100 ? formatDecimal(loss) : formatCount(Math.round(Number(loss)));
}
