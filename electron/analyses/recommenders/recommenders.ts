// What sets the recommenders apart, for the screens and commands that serve them all.
import { ridgeSchema } from './least-squares/parameters.ts';
import { formatCount, formatDecimal } from '../../common/format.ts';
import type { RunRecord } from '../../common/run.ts';

/** Those with one task have the same result and the same figures, and so can be compared. */
export type RecommenderTask = 'rating' | 'ranking';

export interface Recommender {
  task: RecommenderTask;
  /** What a point of its history is. Its parameter of that name, in the plural, is the most that it takes. */
  round: 'iteration' | 'epoch';
}

export const recommenders = new Map<string, Recommender>([
  ['als', { task: 'rating', round: 'iteration' }],
  ['implicit-als', { task: 'ranking', round: 'iteration' }],
  ['star-gcn', { task: 'rating', round: 'epoch' }],
  ['lightgcn', { task: 'ranking', round: 'epoch' }],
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
  return analysis === 'star-gcn' || analysis === 'lightgcn';
}

/** Why a model's scores come without their parts, if they do. */
export function whyUnexplained({ analysis }: Pick<Run, 'analysis'>): string | undefined {
  return analysis === 'star-gcn'
    ? 'STAR-GCN gives no reasons: its scores come out of a network, and are not a sum over the rated items.'
    : undefined;
}

/** Implicit ALS sums its loss over every cell, and LightGCN takes a mean. */
export function formatLoss(loss: unknown): string {
  return Number(loss) < 100 ? formatDecimal(loss) : formatCount(Math.round(Number(loss)));
}

export function describeRepeats({ parameters, result }: RunRecord): string | undefined {
  if (!result?.repeatRows) return undefined;
  const fate = parameters.includeSeen ? 'are among the test rows' : 'are left out of the test';
  return `Repeats, of an item that the user already had, ${fate}: ${formatCount(Number(result.repeatRows))}.`;
}

/** Only a λ that the run chose, since one that was given is among its parameters. */
export function describeRidge({ parameters, result }: RunRecord): string | undefined {
  const ridge = ridgeSchema.safeParse(result).data;
  if (!ridge || parameters.lambda !== undefined) return undefined;
  const { lambda, ridgeExponent, biasLambda } = ridge;
  const exponent = ridgeExponent > 0 && ridgeExponent < 1 ? `, with ν = ${ridgeExponent}` : '';
  return `λ = ${lambda} was chosen from the data${exponent}${biasLambda === undefined ? '' : ` and ${biasLambda} for the biases`}.`;
}
