import type { DrawSums, SumViews, TriangleLists } from '../../../analyses/mining/sum-views.ts';
import type { HostCsr } from '../../../common/arrays.ts';
import type { Resource } from '../../../common/backend/handles.ts';
import type { Scope } from '../../../common/backend/scope.ts';
import { nativeReleaser } from '../../devices/native/addon.ts';
import type { Host } from '../../devices/native/host.ts';

/** `hostSteps` is that of a backend other than the CPU. */
export function sumViews(host: Host, session: Scope, hostSteps: Set<string> | undefined): SumViews {
  // Checking a graph can take longer than a round of draws.
  let last: { rows: HostCsr; graph: Resource; listed?: { lists?: TriangleLists } } | undefined;
  function checked(rows: HostCsr): Resource {
    if (last?.rows === rows) return last.graph;
    for (const held of [last?.graph, last?.listed?.lists]) if (held) nativeReleaser.release(held);
    last = { rows, graph: session.own(host.call<Resource>('uploadCsr', rows)) };
    return last.graph;
  }

  return {
    sumThreads: host.threads,
    *sumHomomorphisms({ rows, ...request }) {
      hostSteps?.add('counting by decomposition');
      const sums = host.call<Resource>('startSums', { ...request, graph: checked(rows) });
      try {
        for (let fraction = 0; fraction < 1;) {
          const step = host.call<{ count: bigint; fraction: number }>('advanceSums', { ...request, sums });
          ({ fraction } = step);
          yield step;
        }
      } finally {
        nativeReleaser.release(sums);
      }
    },
    trySums: ({ rows, ...request }) => host.call<number>('trySums', { ...request, graph: checked(rows) }),
    triangleLists({ rows, ...request }) {
      const graph = checked(rows);
      if (!last!.listed) {
        const lists = host.call<TriangleLists | undefined>('listTriangles', { ...request, graph });
        last!.listed = { lists: lists && session.own(lists) };
      }
      return last!.listed.lists;
    },
    drawEmbeddings: ({ rows, ...request }) =>
      host.call<DrawSums>('drawEmbeddings', { ...request, graph: checked(rows) }),
  };
}
