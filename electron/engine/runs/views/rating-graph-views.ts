import type {
  RatingGraph,
  RatingGraphViews,
  RatingsTable,
} from '../../../analyses/recommenders/networks/views.ts';
import { newChunk, type Chunk, type DType, type HostCsr } from '../../../common/arrays.ts';
import type { Host } from '../../devices/native/host.ts';
import { profileOf } from './ratings-split.ts';
import { ownTypedLists, type ViewBuilder } from './view-builder.ts';

/** Gives the same memory at every step, since faulting in a new buffer takes longer than filling it. */
function reused<T extends DType>(dtype: T): (length: number) => Chunk<T> {
  let chunk = newChunk(dtype, 0);
  return (length) =>
    (chunk = chunk.length < length ? newChunk(dtype, length) : chunk).subarray(0, length) as Chunk<T>;
}

function batcher(host: Host, matrix: HostCsr): RatingsTable['batch'] {
  const buffers = [reused('int32'), reused('int32'), reused('float32')] as const;
  return (steps, step, seed) => {
    const runs = Math.ceil(matrix.entries / steps);
    const [users, items, values] = [buffers[0](runs), buffers[1](runs), buffers[2](runs)];
    const count = host.call<number>('readBatch', { matrix, steps, step, seed, users, items, values });
    return {
      users: users.subarray(0, count),
      items: items.subarray(0, count),
      values: values.subarray(0, count),
    };
  };
}

function drawer(host: Host, matrix: HostCsr): RatingsTable['drawAgainst'] {
  const buffer = reused('int32');
  return ({ users, items }, candidates, negatives, seed) => {
    const result = buffer(users.length * (negatives + 1));
    host.call('drawAgainst', { matrix, rows: users, columns: items, candidates, seed, result });
    return result;
  };
}

export function ratingGraphViews(cached: ViewBuilder): RatingGraphViews {
  return {
    ratingsTable(split, part) {
      const key = [split.key, part];
      const matrix = split[part];
      const { host, profile } = cached(`${part} profile`, key, (threads, scope) => ({
        host: threads,
        profile: profileOf(threads, scope, matrix),
      }));
      return { key, matrix, ...profile, batch: batcher(host, matrix), drawAgainst: drawer(host, matrix) };
    },
    ratingGraph: (split, part, bounds, sides) =>
      cached(`${part} graph`, [split.key, [...bounds], sides], (host, scope) => {
        const fields = { ratings: split[part], bounds, users: sides !== 'items', items: sides !== 'users' };
        const lists = scope.own(host.matrix('ratingGraph', fields));
        let joined: ReturnType<RatingGraph['byNode']> | undefined;
        const byNode: RatingGraph['byNode'] = () =>
          (joined ??= ownTypedLists(host, scope, 'joinLevels', { lists, levels: bounds.length + 1 }));
        const buffer = reused('float64');
        const leaveOut: RatingGraph['leaveOut'] = (ratings, edges) => {
          const entries = buffer(ratings.users.length * (sides === 'both' ? 2 : 1));
          const userCount = split[part].rows;
          host.call('leaveOut', { ...fields, ...edges, lists, userCount, ratings, entries });
          return entries;
        };
        return { lists, leaveOut, byNode };
      }),
  };
}
