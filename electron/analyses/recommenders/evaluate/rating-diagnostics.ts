import type { HostArray, HostCsr } from '../../../common/arrays.ts';
import type { Session } from '../../analysis.ts';
import type { RatingsProfile } from '../split/views.ts';
import type { ErrorGroup, ExplicitResult } from './results.ts';
import type { PredictionPage } from './user-errors.ts';

const MOST_LEVELS = 21;
const RANGES = 10;
const SAMPLED_RATINGS = 1 << 18;
/** As in native/core/views/error_groups.h. */
const [GROUPINGS, GROUPS, FIELDS] = [3, 32, 6];

/**
 * Where each group but the first begins: one for each rating when there are few, and else equal ranges. They come
 * from the first ratings alone, and any other joins the group below it.
 */
function ratingEdges(values: HostArray<'float32'>): Float64Array {
  const distinct = new Set<number>();
  const sample = values.read(0, Math.min(values.length, SAMPLED_RATINGS));
  for (let at = 0; at < sample.length; at++) if (sample[at] !== sample[at - 1]) distinct.add(sample[at]!);
  const levels = Float32Array.from(distinct).sort();
  if (levels.length <= MOST_LEVELS) return Float64Array.from(levels.slice(1));
  const [least, most] = [levels[0]!, levels.at(-1)!];
  return Float64Array.from({ length: RANGES - 1 }, (_, at) => least + ((at + 1) * (most - least)) / RANGES);
}

function groupsOf(table: Float64Array, grouping: number): ErrorGroup[] {
  const groups = Array.from({ length: GROUPS }, (_, group) => {
    const [rows = 0, least = 0, most = 0, squared = 0, absolute = 0, signed = 0] = table.subarray(
      (grouping * GROUPS + group) * FIELDS,
    );
    return { least, most, rows, rmse: Math.sqrt(squared / rows), mae: absolute / rows, bias: signed / rows };
  });
  return groups.filter(({ rows }) => rows > 0);
}

/** Where the test error lies: by rating, and by how many training ratings the user or the item had. */
export async function diagnoseRatings(
  { views }: Session,
  pages: AsyncIterable<PredictionPage>,
  ratings: HostCsr,
  profile: RatingsProfile,
): Promise<Pick<ExplicitResult, 'coldRows' | 'diagnostics'>> {
  const edges = ratingEdges(ratings.values!);
  const table = new Float64Array(GROUPINGS * GROUPS * FIELDS);
  let coldRows = 0;
  for await (const page of pages)
    coldRows += views.addErrorGroups({ ...profile, ...page, ratings, edges, table });
  return {
    coldRows,
    diagnostics: {
      byRating: groupsOf(table, 0),
      byUserActivity: groupsOf(table, 1),
      byItemActivity: groupsOf(table, 2),
    },
  };
}
