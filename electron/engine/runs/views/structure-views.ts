import type { StructureViews } from '../../../analyses/graph/structure-views.ts';
import type { Host } from '../../devices/native/host.ts';
import { pairsOf } from '../../devices/native/pair-list.ts';

export function structureViews(host: Host): StructureViews {
  return {
    findCommunities: (task) => host.call('findCommunities', task),
    tallyGroups(graph, groups, tied) {
      const tally = {
        innerEdges: new Int32Array(graph.rows),
        innerWeights: new Float64Array(graph.rows),
        weights: new Float64Array(graph.rows),
        tieEdges: new Float64Array(tied * tied),
        tieWeights: new Float64Array(tied * tied),
      };
      host.call('tallyGroups', { graph, groups, tied, ...tally });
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
  };
}
