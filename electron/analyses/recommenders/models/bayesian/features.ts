// The two sets of features whose effects make a side's prior means, on the device.
import type { Features } from '../../../../common/backend/gibbs-ops.ts';
import type { DeviceCsr, Floats } from '../../../../common/backend/handles.ts';
import { uploadChunk } from '../../../../common/backend/upload-chunk.ts';
import type { Session } from '../../../analysis.ts';
import { smallMatrix } from '../../small-matrix.ts';
import { mapCounts, type Descriptions } from './descriptions.ts';

type Place = Pick<Session, 'backend' | 'scope'>;

/** A set of any size then moves its row about equally far. */
export function setScale(ratings: number): number {
  return ratings > 0 ? ratings ** -0.5 : 0;
}

/** That a user rated what everyone rates says less of them. */
export function memberScale(ratings: number): number {
  return ratings > 0 ? ratings ** -0.25 : 0;
}

export async function floatsOf({ backend, scope }: Place, values: ArrayLike<number>): Promise<Floats> {
  return scope.own(await uploadChunk(backend, 'float32', new Float32Array(values)));
}

/** Each column of the ratings is a feature of the rows that have it. The ratings' own matrices serve. */
export async function ratedSetFeatures(
  place: Place,
  { byRow, byFeature }: Pick<Features, 'byRow' | 'byFeature'>,
  rowCounts: Int32Array,
  columnCounts: Int32Array,
): Promise<Features> {
  const { backend, scope } = place;
  const scales = {
    rows: await floatsOf(place, mapCounts(rowCounts, setScale)),
    features: await floatsOf(place, mapCounts(columnCounts, memberScale)),
  };
  const squares = scope.own(await backend.allocate('float32', columnCounts.length));
  const table = await floatsOf(
    place,
    mapCounts(rowCounts, (count) => setScale(count) ** 2),
  );
  await backend.pool({ matrix: byFeature, width: 1, table, reduction: 'sum', result: squares });
  const { features } = scales;
  await backend.elementwise({
    operation: 'multiply',
    left: squares,
    right: features,
    factor: features,
    result: squares,
  });
  return { byRow, byFeature, scales, squares };
}

/** A row without ratings teaches the effects nothing, so it is kept in a matrix of its own. `means` are the newcomers'. */
export async function describedFeatures(
  place: Place,
  descriptions: Descriptions,
): Promise<{ described: Features; unrated: DeviceCsr; means: Float64Array }> {
  const { backend, scope } = place;
  const count = descriptions.groups.length;
  const [rated, unrated] = [descriptions.matrix(true), descriptions.matrix(false)];
  const [squares, means] = [new Float64Array(count), new Float64Array(count)];
  descriptions.newcomerShares.forEach((share, row) => {
    for (let entry = rated.offsets[row]!; entry < rated.offsets[row + 1]!; entry++) {
      squares[rated.indices[entry]!]! += rated.values[entry]! ** 2;
      means[rated.indices[entry]!]! += share * rated.values[entry]!;
    }
  });
  const byRow = await smallMatrix(place, count, rated.offsets, rated.indices, rated.values);
  return {
    described: {
      byRow,
      byFeature: scope.own(await backend.transpose({ matrix: byRow })),
      squares: await floatsOf(place, squares),
      groups: scope.own(await uploadChunk(backend, 'int32', descriptions.groups)),
    },
    means,
    unrated: await smallMatrix(place, count, unrated.offsets, unrated.indices, unrated.values),
  };
}
