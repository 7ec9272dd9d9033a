import type { Run } from './spec.ts';
import { SMALLEST_CLIQUE } from '../pattern/pattern.ts';
import { countCliques } from '../counting/count-cliques.ts';
import { jobOnDataset } from '../counting/counting-job.ts';

/** More vertices than any clique that fits in memory. */
const NO_LIMIT = 2 ** 30;

export const run: Run = async (context, { size, maxSize }) => {
  const least = size ?? SMALLEST_CLIQUE;
  const most = size ?? maxSize;
  const found = await countCliques(await jobOnDataset(context), least, most ?? NO_LIMIT);
  const last = most ?? Math.max(least, ...found.keys());
  const counts: Record<string, string> = {};
  for (let at = least; at <= last; at++) counts[at] = String(found.get(at) ?? 0n);
  return { counts };
};
