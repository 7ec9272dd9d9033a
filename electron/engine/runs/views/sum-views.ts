import type { DrawSums, SumViews } from '../../../analyses/mining/sum-views.ts';
import type { HostCsr } from '../../../common/arrays.ts';
import type { Resource } from '../../../common/backend/handles.ts';
import type { Scope } from '../../../common/backend/scope.ts';
import { nativeReleaser } from '../../devices/native/addon.ts';
import type { Host } from '../../devices/native/host.ts';

/** `hostSteps` is that of a backend other than the CPU. */
export function sumViews(host: Host, session: Scope, hostSteps: Set<string> | undefined): SumViews {
  // Checking a graph can take longer than a round of draws.
  let last: { rows: HostCsr; graph: Resource } | undefined;
  function checked(rows: HostCsr): Resource {
    if (last?.rows === rows) return last.graph;
    if (last) nativeReleaser.release(last.graph);
    last = { rows, graph: session.own(host.call<Resource>('uploadCsr', rows)) };
    return last.graph;
  }

  return {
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
    drawEmbeddings: ({ rows, ...request }) =>
      host.call<DrawSums>('drawEmbeddings', { ...request, graph: checked(rows) }),
  };
}
