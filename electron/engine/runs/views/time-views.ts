import type { PartTimes, TimeViews } from '../../../analyses/recommenders/time/views.ts';
import { chunksOf, type HostArray, type HostCsr } from '../../../common/arrays.ts';
import type { Scope } from '../../../common/backend/scope.ts';
import type { Host } from '../../devices/native/host.ts';
import { MappedArray } from '../../devices/native/mapped-array.ts';
import { pairsOf } from '../../devices/native/pair-list.ts';
import { TRAIN, VALIDATION } from './ratings-split.ts';
import type { ViewBuilder } from './view-builder.ts';

export function timeViews(cached: ViewBuilder, session: Scope): TimeViews {
  return {
    times(dataset, split, part = 'train'): PartTimes {
      const [pairs, matrix] = [pairsOf(dataset), split[part]];
      const { key, rowParts: parts } = split;
      const view = <T>(slot: string, build: (host: Host, scope: Scope) => T, setting?: number): T =>
        cached(`${slot} in time`, [key, part, setting], build);

      // Looking up each row's pair is needed only where whole pairs were dealt or dropped.
      const isDealt = !parts && (split.isCut || matrix !== split.known);
      const flags = (): HostArray<'uint8'> =>
        view('rows', (host, scope) => {
          const partMask = (1 << TRAIN) | (part === 'known' ? 1 << VALIDATION : 0);
          const fields = {
            ...pairs,
            parts,
            partMask,
            matrix: isDealt || split.unchosenPairs > 0 ? matrix : undefined,
          };
          return scope.own(host.array<'uint8'>('flagRows', fields));
        });
      const ends = (): { first: number; last: number } =>
        view('ends', (host) =>
          pairs.times ? host.call('timeSpan', { ...pairs, flags: flags() }) : { first: 0, last: 0 },
        );
      const rows = (): object => ({ ...pairs, flags: flags(), now: ends().last });
      const made = (name: string, fields: () => object, setting?: number): HostCsr =>
        view(name, (host, scope) => scope.own(host.matrix(name, fields())), setting);
      const timeline = (): HostCsr => made('timeline', rows);
      const stepped = (ratio: number): HostCsr =>
        made('steppedEntries', () => ({ matrix, timeline: timeline(), ratio }), ratio);

      return {
        span: () => ends().last - ends().first,
        itemActivity: (halfLife = 0) =>
          view(
            halfLife ? 'recent activity' : 'activity',
            (host) => {
              const sums = new Float64Array(pairs.columns);
              host.call('columnActivity', { ...rows(), halfLife, sums });
              return sums;
            },
            halfLife,
          ),
        decayed: (halfLife = 0) => made('decayedPairs', () => ({ ...rows(), halfLife }), halfLife),
        stepped,
        steppedConfidences(ratio, { offsets, indices, rows: users, columns, entries, values: plain }) {
          const values = session.own(MappedArray.allocate('float32', entries));
          for (const [weights, start] of chunksOf(stepped(ratio).values!)) {
            const chunk = plain!.read(start, weights.length);
            for (let at = 0; at < chunk.length; at++) chunk[at] = (1 + chunk[at]!) * weights[at]! - 1;
            values.write(start, chunk);
          }
          return { rows: users, columns, entries, offsets, indices, values };
        },
        sequences: () => ({
          timeline: timeline(),
          places: made('timelinePlaces', () => ({ timeline: timeline() })),
        }),
      };
    },
  };
}
