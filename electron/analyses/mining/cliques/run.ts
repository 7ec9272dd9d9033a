import type { RunContext } from '../../analysis.ts';
import type { Run } from './spec.ts';
import { SMALLEST_CLIQUE } from '../pattern/pattern.ts';
import { countCliques } from '../counting/count-cliques.ts';
import { jobOnDataset, type CountingJob } from '../counting/counting-job.ts';

/** More vertices than any clique that fits in memory. */
const NO_LIMIT = 2 ** 30;

/** A graph with fewer vertices than this that have this degree has no dense part that is slow to search. */
const HARD_CORE = 64;
const GROWING = 1.5;
const LONGEST_EARLY_MS = 1000;
/** Up to here the times are too short, and the methods too different, to show a trend. */
const TRENDLESS_SIZE = 4;

/**
 * Counting every size can take hours where the first few take a moment. So while each size takes longer than the
 * last, they are counted first, and a run that is stopped keeps them.
 */
async function countSmallSizesFirst(job: CountingJob, record: RunContext['record']): Promise<void> {
  const hubs = job.graph.degrees.reduce(
    (sum, { degree, vertices }) => sum + (degree >= HARD_CORE ? vertices : 0),
    0,
  );
  if (hubs < HARD_CORE) return;
  const quietly = { ...job, report: () => job.report({ stage: 'Counting the smaller cliques first' }) };
  for (let size = SMALLEST_CLIQUE, before = 0; ; size++) {
    const began = performance.now();
    const count = (await countCliques(quietly, size, size)).get(size);
    if (count === undefined) return;
    record({ size, count: String(count) });
    const took = performance.now() - began;
    if (took > LONGEST_EARLY_MS || (size > TRENDLESS_SIZE && took < GROWING * before)) return;
    before = took;
  }
}

export const run: Run = async (context, { size, maxSize }) => {
  const least = size ?? SMALLEST_CLIQUE;
  const most = size ?? maxSize;
  const job = await jobOnDataset(context);
  if (most === undefined) await countSmallSizesFirst(job, context.record);
  const found = await countCliques(job, least, most ?? NO_LIMIT);
  const last = most ?? Math.max(least, ...found.keys());
  const counts: Record<string, string> = {};
  for (let at = least; at <= last; at++) counts[at] = String(found.get(at) ?? 0n);
  return { counts };
};
