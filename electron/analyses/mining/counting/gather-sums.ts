import {
  adjacentPairSumNames,
  anyPairSumNames,
  localSumNames,
  weightedCycleSumNames,
  type RankedGraph,
} from '../../../common/backend/counting-ops.ts';
import { allocateAnywhere } from '../../../common/backend/placement.ts';
import { withScope } from '../../../common/backend/scope.ts';
import { rootTableBytes } from '../memory.ts';
import { binomial } from './binomial.ts';
import { countCliques } from './count-cliques.ts';
import { partOfJob, type CountingJob } from './counting-job.ts';
import { starSizes, type MotifKey } from './motif-formulas.ts';

export type Sums = Partial<Record<MotifKey, bigint>>;

/** Subgraphs that are a star of this many vertices (3 or more), the centre included. */
export function countStars(graph: RankedGraph, size: number): bigint {
  return graph.degrees.reduce(
    (sum, { degree, vertices }) => sum + BigInt(vertices) * binomial(degree, size - 1),
    0n,
  );
}

/** Whether nearly all the wedges go through a few hubs. WebGPU reads each of those, and the CPU none. */
function hubsDominate({ degrees, entries }: RankedGraph): boolean {
  let [ofHubs, ofOthers, place] = [0, 16 * entries, 0];
  for (const { degree, vertices } of degrees.toReversed()) {
    place += vertices;
    if (degree >= place * place) ofHubs += vertices * degree * degree;
    else ofOthers += vertices * degree * degree;
  }
  return ofHubs > 16 * ofOthers;
}

type Pass = (job: CountingJob) => Promise<Sums>;

function pass(stage: string, run: (onProgress: (fraction: number) => void) => Promise<Sums>): Pass {
  return (job) => {
    job.report({ stage, fraction: 0 });
    return run((fraction) => job.report({ stage, fraction }));
  };
}

function cliquePass(least: number, most: number): Pass {
  return async (job) => {
    const counts = await countCliques(job, least, most);
    return { clique4: counts.get(4) ?? 0n, clique5: counts.get(5) ?? 0n };
  };
}

/** Makes only the passes over the graph that the wanted sums need. The result's other sums mean nothing. */
export async function gatherSums(job: CountingJob, wanted: ReadonlySet<MotifKey>): Promise<Sums> {
  const { backend, graph, onHost } = job;
  const wants = (...keys: readonly MotifKey[]): boolean => keys.some((key) => wanted.has(key));
  const local = wants(...localSumNames);
  const weighted = wants(...weightedCycleSumNames);
  const pairs = wants(...adjacentPairSumNames, ...anyPairSumNames);
  if (pairs && onHost && hubsDominate(graph))
    return gatherSums({ ...job, ...(await onHost('counting around giant hubs')), onHost: undefined }, wanted);
  const tableBytes = rootTableBytes(
    graph.degrees.reduce((sum, { vertices }) => sum + vertices, 0),
    graph.entries,
  );

  return withScope(backend, async (scope) => {
    const perEntry =
      local || weighted || pairs
        ? scope.own(await allocateAnywhere(backend, 'uint32', graph.entries, tableBytes))
        : undefined;
    const passes = [
      (perEntry || wants('triangle')) &&
        pass('Counting triangles', async (onProgress) => ({
          triangle: await backend.countTriangles({ graph, perEntry, onProgress }),
          ...(local && (await backend.sumLocal({ graph, triangles: perEntry! }))),
        })),
      (weighted || wants('cycle4', 'cycle5')) &&
        pass('Counting cycles', (onProgress) =>
          backend.sumCycles({
            graph,
            triangles: weighted ? perEntry : undefined,
            fiveCycles: wants('cycle5'),
            onProgress,
          }),
        ),
      wants('clique4', 'clique5') && cliquePass(wants('clique4') ? 4 : 5, wants('clique5') ? 5 : 4),
      pairs &&
        pass('Counting common neighbours', (onProgress) =>
          backend.sumPairs({
            graph,
            triangles: perEntry!,
            adjacentOnly: !wants(...anyPairSumNames),
            onProgress,
          }),
        ),
    ].filter((step) => step !== false);

    const sums: Sums = {};
    for (const [key, size] of Object.entries(starSizes) as [MotifKey, number][]) {
      if (wants(key)) sums[key] = countStars(graph, size);
    }
    for (const [at, step] of passes.entries())
      Object.assign(sums, await step(partOfJob(job, at, passes.length)));
    job.cancel.throwIfCancelled();
    return sums;
  });
}
