import type {
  RatingGraph,
  RatingGraphViews,
  RatingsTable,
} from '../../../analyses/recommenders/networks/views.ts';
import type { HostCsr } from '../../../common/arrays.ts';
import type { DeviceArray, DeviceCsr } from '../../../common/backend/handles.ts';
import type { Host } from '../../devices/native/host.ts';
import { MappedArray, mappedCsr } from '../../devices/native/mapped-array.ts';
import { profileOf } from './ratings-split.ts';
import type { ViewBuilder } from './view-builder.ts';

function finder(host: Host, matrix: HostCsr): RatingGraph['find'] {
  return (rows, columns) => {
    const entries = new Float64Array(rows.length);
    host.call('findEntries', { matrix, rows, columns, entries });
    return entries;
  };
}

function reader(host: Host, matrix: HostCsr): RatingsTable['read'] {
  return (entries) => {
    const { length } = entries;
    const [users, items, values] = [new Int32Array(length), new Int32Array(length), new Float32Array(length)];
    host.call('readEntries', { matrix, entries, rows: users, columns: items, values });
    return { users, items, values };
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
      return { key, matrix, ...profile, read: reader(host, matrix), find: finder(host, matrix) };
    },
    ratingGraph: (split, part, bounds, sides) =>
      cached(`${part} graph`, [split.key, [...bounds], sides], (host, scope) => {
        const fields = { ratings: split[part], bounds, users: sides !== 'items', items: sides !== 'users' };
        const lists = scope.own(mappedCsr(host.call<DeviceCsr>('ratingGraph', fields)));
        const join = (): ReturnType<RatingGraph['byNode']> => {
          const { matrix, types } = host.call<{ matrix: DeviceCsr; types: DeviceArray<'int32'> }>(
            'joinLevels',
            {
              lists,
              levels: bounds.length + 1,
            },
          );
          return { matrix: scope.own(mappedCsr(matrix)), types: scope.own(new MappedArray(types)) };
        };
        let joined: ReturnType<typeof join> | undefined;
        return { lists, find: finder(host, lists), byNode: () => (joined ??= join()) };
      }),
  };
}
