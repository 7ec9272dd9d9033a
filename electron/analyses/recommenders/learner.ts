// What a model's run.ts exports: `train`, which says how it learns, and `load`. The split, the loop, the figures and
// the baselines are run-model.ts's.
import type { Arithmetic } from '../../common/backend/als-ops.ts';
import type { InputError } from '../../common/errors.ts';
import type { HistoryPoint } from '../../common/run.ts';
import type { ArrayStore, RunContext } from '../analysis.ts';
import type { PlacedRatings } from './least-squares/training-matrix.ts';
import type { Model, Scorer, StoredRun } from './model.ts';
import type { Ancestor, KnownPart, RatingsSplit } from './split/views.ts';

/** Training in iterations or epochs. It starts from the context's checkpoint, if there is one. */
export interface Rounds {
  /** `round` counts from 0. Returns the lowest precision that it multiplied in. */
  step(round: number, report: (done: number) => void): Promise<Arithmetic>;
  /** What training minimises, as it now stands. */
  loss?(earlier: HistoryPoint[]): Promise<number>;
  /** The model is the best so far. */
  keep(): Promise<void>;
  checkpoint(arrays: ArrayStore): Promise<void>;
  /** About how much that writes. */
  checkpointBytes: number;
  /** What to say when a figure is no longer finite. */
  divergence(): InputError;
}

export interface Learner {
  /** Absent for a model that is made in one go. */
  rounds?: Rounds;
  /** The model as it stands. One that reads the validation rows once it is trained has them in `known`. */
  lend<T>(part: KnownPart, use: (scorer: Scorer) => Promise<T>): Promise<T>;
  /** Goes back to the model that was kept, saves it in the run's arrays, and returns its own fields of the result. */
  finish(): Promise<object>;
  /** Training rows that it has put on the device, for evaluation to share. */
  placed?: PlacedRatings;
  /** The runs that it goes on from. */
  ancestors?(): Ancestor[];
  close?(): void;
}

export interface ModelCode<Parameters = unknown> {
  train(context: RunContext, split: RatingsSplit, parameters: Parameters): Promise<Learner>;
  load(stored: StoredRun<Parameters>): Model | Promise<Model>;
}
