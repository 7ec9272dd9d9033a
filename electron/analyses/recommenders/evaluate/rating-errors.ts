import type { HostArray, HostCsr } from '../../../common/arrays.ts';
import type { FactorModel, PredictionErrors } from '../../../common/backend/als-ops.ts';
import type { Backend } from '../../../common/backend/backend.ts';
import type { DeviceArray, DeviceCsr } from '../../../common/backend/handles.ts';
import type { Scope } from '../../../common/backend/scope.ts';
import { uploadChunk } from '../../../common/backend/upload-chunk.ts';
import type { RatingErrors } from './results.ts';
import type { RatingsProfile } from '../split/views.ts';

/** Ratings on the device, with the users and items that were never trained marked as unknown. */
export type RatedPart = Pick<PredictionErrors, 'matrix' | 'userMap' | 'itemMap'>;

type TrainedCounts = Pick<RatingsProfile, 'userCounts' | 'itemCounts'>;

export async function uploadRatedPart(
  backend: Backend,
  scope: Scope,
  matrix: HostCsr,
  counts: TrainedCounts,
): Promise<RatedPart> {
  return ratedPart(backend, scope, scope.own(await backend.uploadCsr(matrix)), counts);
}

export async function ratedPart(
  backend: Backend,
  scope: Scope,
  matrix: DeviceCsr,
  { userCounts, itemCounts }: TrainedCounts,
): Promise<RatedPart> {
  const trainedOnly = async (length: number, counts: HostArray<'int32'>): Promise<DeviceArray<'int32'>> => {
    const map = new Int32Array(length).fill(-1);
    map.set(counts.read().map((count, code) => (count > 0 ? code : -1)));
    return scope.own(await uploadChunk(backend, 'int32', map));
  };
  return {
    matrix,
    userMap: await trainedOnly(matrix.rows, userCounts),
    itemMap: await trainedOnly(matrix.columns, itemCounts),
  };
}

export async function ratingErrors(
  backend: Backend,
  model: FactorModel,
  part: RatedPart,
): Promise<RatingErrors> {
  const { squared, absolute } = await backend.predictionErrors({ ...part, model });
  return { rmse: Math.sqrt(squared / part.matrix.entries), mae: absolute / part.matrix.entries };
}
