import type { StructureViews } from '../../../analyses/graph/structure-views.ts';
import type { Scope } from '../../../common/backend/scope.ts';
import { withHostScope } from '../../devices/native/addon.ts';
import type { Host } from '../../devices/native/host.ts';
import { pairsOf } from '../../devices/native/pair-list.ts';

export function structureViews(host: Host, session: Scope): StructureViews {
  return {
    findCommunities: (task) => host.call('findCommunities', task),
    numberGroups: (groups) =>
      withHostScope((scope) => ({
        groups,
        sizes: scope.own(host.array<'int32'>('numberGroups', { groups })).read(),
      })),
    tallyGroups(graph, { groups, sizes }, { tied, led, leadersEach }) {
      const tally = {
        innerEnds: new Float64Array(sizes.length),
        innerWeights: new Float64Array(sizes.length),
        volumes: new Float64Array(sizes.length),
        leaders: new Int32Array(led * leadersEach),
        tieEdges: new Float64Array(tied * tied),
        tieWeights: new Float64Array(tied * tied),
      };
      host.call('tallyGroups', { graph, groups, tied, leadersEach, ...tally });
      return tally;
    },
    sumTriads(dataset, onProgress) {
      const sums = {
        pairs: new BigUint64Array(4),
        wedges: new BigUint64Array(16),
        triangles: new BigUint64Array(64),
      };
      host.call('sumTriads', { ...pairsOf(dataset), ...sums, onProgress });
      return sums;
    },
    holdOutEdges: (graph, share, seed) => ({
      kept: session.own(host.matrix('partOfEdges', { graph, share, seed })),
      heldOut: session.own(host.matrix('partOfEdges', { graph, share, seed, heldOut: true })),
    }),
    withColumnValues: (matrix, values, use) =>
      withHostScope((scope) => use(scope.own(host.matrix('withColumnValues', { matrix, values })))),
  };
}
