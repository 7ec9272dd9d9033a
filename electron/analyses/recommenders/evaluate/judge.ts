import type { HostCsr } from '../../../common/arrays.ts';
import type { DeviceCsr } from '../../../common/backend/handles.ts';
import type { HistoryPoint } from '../../../common/run.ts';
import type { ArrayStore, Session } from '../../analysis.ts';
import { placeEdges } from '../../place.ts';
import type { Learner } from '../learner.ts';
import { loadPart } from '../least-squares/layout.ts';
import type { SeenItems } from '../model.ts';
import type { KnownPart, RatingsProfile, RatingsSplit, SplitChoice } from '../split/views.ts';

/** A model in training, and the rows that it is held to. */
export interface Trial {
  session: Session;
  split: RatingsSplit;
  choice: SplitChoice & { earlyStopping?: boolean };
  learner: Learner;
  /** The rows that the tested model knows its users by, and their profile. */
  part: KnownPart;
  profile: RatingsProfile;
}

/** The figures of one task. */
export interface Judge {
  /** A point of the history. */
  measure(): Promise<HistoryPoint>;
  /** What early stopping wants low. It comes from the validation part. */
  validationLoss(point: HistoryPoint): number;
  /**
   * Saves each user's figures, and returns the task's fields of the result. `kept` has the figures of the finished
   * model's point, if it has a history.
   */
  conclude(kept: HistoryPoint | undefined, arrays: ArrayStore): Promise<object>;
}

/** It stays on the device for the next run on the same split, laid out as the learner's own rows are. */
export async function placePart(
  { session, split, learner: { placed } }: Trial,
  part: KnownPart | 'test' | 'validation',
  withValues: boolean,
): Promise<DeviceCsr> {
  if (placed && part === 'train') return placed.matrix.byUser;
  const matrix: HostCsr = withValues ? split[part]! : { ...split[part]!, values: undefined };
  return session.resident(`${part} rows`, [split.key, placed?.layout, session.outOfCore], async (scope) =>
    scope.own(
      await (placed && part !== 'train'
        ? loadPart(session.backend, matrix, part, placed.layout)
        : placeEdges(session, matrix)),
    ),
  );
}

/** What the lists of a model that knows this part leave out. */
export function seenBy(trial: Trial, part: KnownPart): SeenItems {
  const { session, split } = trial;
  const matrix = split.seen[part];
  if (matrix === split[part]) return { matrix, onDevice: () => placePart(trial, part, false) };
  const onDevice: SeenItems['onDevice'] = () =>
    session.resident(`seen ${part} rows`, [split.key, session.outOfCore], async (scope) =>
      scope.own(await placeEdges(session, { ...matrix, values: undefined })),
    );
  return { matrix, onDevice };
}
