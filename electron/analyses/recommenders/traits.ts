// What the screens and the commands know of a model without loading it.
import type { RunRecord } from '../../common/run.ts';

/** The longest list that a model makes at once. */
export const MAX_LIST_LENGTH = 1000;

/** Those with one task have the same result and the same figures, and so can be compared. */
export type RecommenderTask = 'rating' | 'ranking';

export interface ModelTraits {
  task: RecommenderTask;
  /** What a point of its history is. Its parameter of that name, in the plural, is the most that it takes. */
  round?: 'iteration' | 'epoch';
  /** It learns nothing from the validation rows, but the model that it keeps knows its users by them too. */
  readsValidation?: boolean;
  /** For a model of ratings: the one to suggest for data that has none. */
  withoutRatings?: string;
  /** It is what the others are measured against. */
  isBaseline?: boolean;
  /** Its lists were made elsewhere, so it is measured but cannot be asked. */
  isOutside?: boolean;
  /** Only which items a user has counts, and not their values. */
  ignoresValues?: boolean;
  /** Sentences on what a finished run chose, or left out. */
  remark?(run: RunRecord): string | undefined;
  /** Why its scores come without their parts, if its model has no `explain`. */
  unexplained?: string;
  /** What an explanation calls the part of a score that the item has for everyone, if not the mean and the biases. */
  base?: string;
  /** What an explanation calls the part of a score that no item accounts for. */
  remainder?: string;
  /** Whether its model has `similar`, and `itemVectors`. */
  hasSimilar?: boolean;
  hasVectors?: boolean;
  /** Its factors minimise the squared error, so the error after each one can be shown. */
  hasFactorErrors?: boolean;
  /** The run that trains this one's model again, if that is not a run with the same parameters. */
  refit?(run: RunRecord): Pick<RunRecord, 'analysis' | 'parameters'>;
}

export function roundTitle({ round }: Partial<ModelTraits>): string {
  return round === 'epoch' ? 'Epoch' : 'Iteration';
}

export function mostRounds({ round }: Partial<ModelTraits>, parameters: object): number {
  return Number((parameters as RunRecord['parameters'])[`${round}s`]);
}

/** Whether the error after each factor is worth a GPU. With fewer ratings × factors, the CPU is done before one starts. */
export function isWorthGpu({ backend, result, parameters }: RunRecord): boolean {
  return backend?.name === 'cuda' && Number(result?.trainRows) * Number(parameters.factors) > 2e9;
}
