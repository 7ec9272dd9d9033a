// How large an inverse a run makes, and the memory that it takes.
import { INVERSE_TILE } from '../../../../common/backend/linear-ops.ts';
import type { MemoryDevice, MemoryNeed, MemoryQuestion } from '../../../../common/memory/need.ts';
import {
  estimateRanking,
  expectedSizes,
  PAGE_CELLS,
  roundedUp,
  type SplitSizes,
} from '../../split/memory.ts';
import { timeBytes } from '../../time/parameters.ts';

/** Its inverse takes 1.6 GB, and under a minute on two cores. */
export const USUAL_MAX_ITEMS = 20_000;

type Sizes = Pick<SplitSizes, 'users' | 'items' | 'train'>;

/** With its scratch rows, three sparse matrices, and the smallest page of scores. */
function leastBytes({ users, items, train }: Sizes, side: number): number {
  const width = roundedUp(side, INVERSE_TILE);
  return 4 * width * (width + 3 * INVERSE_TILE) + 32 * train + 32 * users + 128 * items + 2 ** 17;
}

/** The most rows that the inverse may have: as many as were asked for, or else as fit. */
export function mostRows(sizes: Sizes, maxItems: number | undefined, capacityBytes: number): number {
  if (maxItems !== undefined) return maxItems;
  let side = Math.min(USUAL_MAX_ITEMS, sizes.users, sizes.items);
  while (side > INVERSE_TILE && leastBytes(sizes, side) > 0.8 * capacityBytes)
    side = roundedUp(side, INVERSE_TILE) - INVERSE_TILE;
  return side;
}

export function estimateEase(
  question: MemoryQuestion<{ maxItems?: number; recency: number }>,
  { backend, capacityBytes }: MemoryDevice,
): MemoryNeed {
  const sizes = expectedSizes(question);
  const { users, items, train } = sizes;
  const { maxItems, recency } = question.parameters;
  const isOnHost = backend === 'webgpu';
  const side = Math.min(users, items, mostRows(sizes, maxItems, isOnHost ? Infinity : capacityBytes));
  const least = leastBytes(sizes, side);
  const page = (users + 16) * (items + 3 * INVERSE_TILE + 2 * side);
  const whole = least + 4 * Math.min(page, PAGE_CELLS[backend === 'cuda' ? 'cuda' : 'other']);
  const saved = 2 * side ** 2 + 8 * train + timeBytes(question, recency < 1);
  const shared = estimateRanking(question, saved + (isOnHost ? whole : 0));
  if (isOnHost) return shared;
  return {
    ...shared,
    whole: shared.whole + whole,
    least: shared.least + least,
    leastFor: 'the inverse, which a lower limit on the items would shrink',
  };
}
