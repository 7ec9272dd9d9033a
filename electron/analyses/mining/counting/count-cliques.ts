import type { CliqueLeaves } from '../../../common/backend/counting-ops.ts';
import { binomial, nextBinomial } from './binomial.ts';
import type { CountingJob } from './counting-job.ts';

/** The cliques of each size from `least` (3 or more) to `most`. Sizes that have none are left out. */
export async function countCliques(
  job: CountingJob,
  least: number,
  most: number,
): Promise<Map<number, bigint>> {
  const { backend, graph } = job;
  const stage = most === 3 ? 'Counting triangles' : 'Counting cliques';
  const counts = new Map<number, bigint>();
  let total = 0n;

  const add = (leaves: CliqueLeaves[]): void => {
    for (const { held, pivots, count } of leaves) {
      if (job.cancel.cancelled) return;
      const first = Math.max(least, held);
      let found = count * binomial(pivots, first - held);
      for (let size = first; size <= most && found > 0n; size++) {
        counts.set(size, (counts.get(size) ?? 0n) + found);
        total += found;
        found = nextBinomial(found, pivots, size - held);
      }
    }
  };

  job.report({ stage, fraction: 0 });
  // The search for cliques reads far less of a graph that is in host memory.
  if (most === 3 && !graph.remote) {
    const count = await backend.countTriangles({
      graph,
      onProgress: (fraction) => job.report({ stage, fraction }),
    });
    add([{ held: 3, pivots: 0, count }]);
  } else {
    const onProgress = (fraction: number, found: CliqueLeaves[]): void => {
      add(found);
      job.report({ stage, fraction, count: String(total) });
    };
    add(await backend.tallyCliques({ graph, least, most: Math.max(most, 4), onProgress }));
  }
  job.cancel.throwIfCancelled();
  return counts;
}
