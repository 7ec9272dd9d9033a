import type { CountingJob } from './counting-job.ts';
import { gatherSums, type Sums } from './gather-sums.ts';
import { copiesWithin, motifsOfSize, type Motif } from './motif-catalogue.ts';
import { formulas, type MotifKey } from './motif-formulas.ts';

function overcountsOf(key: MotifKey): [MotifKey, number][] {
  return Object.entries(formulas[key].plus ?? {}) as [MotifKey, number][];
}

function sumsNeededBy(key: MotifKey): MotifKey[] {
  return [key, ...overcountsOf(key).flatMap(([other]) => sumsNeededBy(other))];
}

function subgraphsFrom(sums: Sums, key: MotifKey): bigint {
  let own = sums[key]!;
  for (const [other, times] of overcountsOf(key)) own -= BigInt(times) * subgraphsFrom(sums, other);
  return own / BigInt(formulas[key].times ?? 1);
}

/** The subgraphs, induced or not, that are copies of each motif. */
export async function countSubgraphs(job: CountingJob, motifs: Motif[]): Promise<bigint[]> {
  const sums = await gatherSums(job, new Set(motifs.flatMap(({ key }) => sumsNeededBy(key))));
  return motifs.map(({ key }) => subgraphsFrom(sums, key));
}

/**
 * The induced copies of motifs of one size, from their subgraphs. A copy that is not induced lies within an induced
 * copy of a denser motif, so working from the densest down takes those away.
 */
export function inducedFrom(motifs: Motif[], subgraphs: bigint[]): Map<Motif, bigint> {
  const induced = new Map<Motif, bigint>();
  for (const motif of motifs.toSorted((a, b) => b.edges.length - a.edges.length)) {
    let count = subgraphs[motifs.indexOf(motif)]!;
    for (const [denser, copies] of induced) count -= BigInt(copiesWithin(motif, denser)) * copies;
    induced.set(motif, count);
  }
  return induced;
}

/** The induced copies of each motif; all have one size. */
export async function countInduced(job: CountingJob, motifs: Motif[]): Promise<bigint[]> {
  const needed = motifsOfSize(motifs[0]!.vertices).filter((whole) =>
    motifs.some((part) => copiesWithin(part, whole) > 0),
  );
  const induced = inducedFrom(needed, await countSubgraphs(job, needed));
  return motifs.map((motif) => induced.get(motif)!);
}
