// Where the chain starts. Every factor is 0, so the first draw of the users is one from their prior, and the items'
// then answer it.
import type { NativeBackend } from '../../../../common/backend/backend.ts';
import type { Features } from '../../../../common/backend/gibbs-ops.ts';
import type { DeviceCsr, Floats } from '../../../../common/backend/handles.ts';
import type { Session } from '../../../analysis.ts';
import type { TrainingMatrix } from '../../least-squares/training-matrix.ts';
import type { ModelSide } from '../../model.ts';
import type { RatingsProfile } from '../../split/views.ts';
import type { Chain, ChainSide, Effects } from './chain.ts';
import { descriptionsOf, type Descriptions } from './descriptions.ts';
import { describedFeatures, floatsOf, ratedSetFeatures } from './features.ts';
import type { ModelParameters } from './spec.ts';
import type { State } from './state.ts';

/** Near where real data ends up, since precisions are the slowest part of the chain to move. */
const START_PRECISION = 10;
const START_NOISE_PRECISION = 2;

export interface StartedSide extends ChainSide {
  descriptions: Descriptions;
  /** The features of the rows without ratings, which the chain leaves at 0. */
  unrated: DeviceCsr;
  newcomerShares: Floats;
  /** Of each described feature, over the newcomers. */
  means: Float64Array;
}

export interface StartedChain extends Chain {
  sides: Record<ModelSide, StartedSide>;
}

export async function startChain(
  session: Session & { backend: NativeBackend },
  state: State,
  { byUser, byItem }: TrainingMatrix,
  profile: RatingsProfile,
  { factors, seed, ratedSets, attributes }: ModelParameters,
): Promise<StartedChain> {
  const width = factors + 1;
  // More factors share the same variance of the ratings.
  const precision = START_PRECISION * Math.max(1, Math.sqrt(factors / 16));

  async function effectsOf(name: string, features: Features, groups?: Int32Array): Promise<Effects> {
    return {
      features,
      groups,
      values: await state.array(`${name}-effects`, features.byFeature.rows * width),
      precisions: await state.array(`${name}-precisions`, ((groups?.at(-1) ?? 0) + 1) * width, precision),
    };
  }

  async function sideOf(
    name: ModelSide,
    byRow: DeviceCsr,
    byFeature: DeviceCsr,
    [counts, otherCounts]: Int32Array[],
  ): Promise<StartedSide> {
    const descriptions = descriptionsOf(session.dataset, name, counts!, attributes);
    const { described, unrated, means } = await describedFeatures(session, descriptions);
    const sets = ratedSets && (await ratedSetFeatures(session, { byRow, byFeature }, counts!, otherCounts!));
    return {
      matrix: byRow,
      ratedRows: descriptions.ratedRows,
      table: await state.array(`${name}-table`, byRow.rows * width),
      deviations: await state.array(`${name}-deviations`, byRow.rows * width),
      precisions: await state.array(`${name}-precisions`, width, precision),
      trust: await state.array(`${name}-trust`, byRow.rows, 1),
      described: await effectsOf(`${name}-described`, described, descriptions.groups),
      ratedSets: sets ? await effectsOf(`${name}-sets`, sets) : undefined,
      descriptions,
      unrated,
      means,
      newcomerShares: await floatsOf(session, descriptions.newcomerShares),
    };
  }

  const counts = [profile.userCounts.read(), profile.itemCounts.read()];
  return {
    backend: session.backend,
    factors,
    seed,
    ratings: { mean: profile.mean, deviation: profile.deviation || 1 },
    sides: {
      users: await sideOf('users', byUser, byItem, counts),
      items: await sideOf('items', byItem, byUser, counts.toReversed()),
    },
    noisePrecision: await state.array('noise-precision', 1, START_NOISE_PRECISION),
  };
}
