import { CHUNK_LENGTH } from '../../../common/arrays.ts';
import type { FactorSide } from '../../../common/backend/als-ops.ts';
import type { ListRequest, SimilarItems } from './answers.ts';
import { dot } from '../least-squares/explain.ts';
import { describer, requireItem } from './lookup.ts';
import { rankItems, type Ranked } from './rank.ts';
import { allowedItems } from './restriction.ts';
import type { TrainedModel } from './trained-model.ts';

/**
 * An item with one rating points wherever its one user does, and among thousands of those some are close to
 * anything by chance. The bar rises with the item's own ratings, so that a niche item keeps its niche.
 */
function wellKnownBeside(ratings: number): number {
  return Math.max(5, Math.min(50, Math.round(ratings / 10)));
}

/** Scales each row to length 1, in place. A row of zeros stays so. */
export function normaliseRows(table: Float32Array, width: number): Float32Array {
  for (let start = 0; start < table.length; start += width) {
    const row = table.subarray(start, start + width);
    const length = Math.sqrt(dot(row, row)) || 1;
    for (let at = 0; at < width; at++) row[at]! /= length;
  }
  return table;
}

export function unitItems(model: TrainedModel): Promise<FactorSide> {
  const { session, factors: width } = model;
  const { factors: stored, counts } = model.stored.items;
  return model.resident('unit items', async (scope) => {
    const factors = scope.own(await session.backend.allocate('float32', stored.length));
    const step = Math.ceil(CHUNK_LENGTH / width) * width;
    for (let start = 0; start < stored.length; start += step) {
      const page = stored.read(start, Math.min(step, stored.length - start));
      await session.backend.write(factors, start, normaliseRows(page, width));
    }
    return { rows: counts.length, factors };
  });
}

/** By the cosine of their factors. A restriction's own least number of ratings replaces the usual one. */
export async function similarItems(
  model: TrainedModel,
  { item: wanted, top, restriction }: ListRequest & { item: string },
): Promise<SimilarItems> {
  const { session, factors } = model;
  const code = await requireItem(model, wanted);
  const counts = await model.counts('items');
  const describe = await describer(model, 'items');
  const allowed = await allowedItems(model, restriction);
  const wellKnownFrom = Math.max(1, restriction?.minRatings ?? wellKnownBeside(counts[code]!));
  const against = { factors, mean: 0, items: await unitItems(model) };
  const direction = { factors: normaliseRows(model.embedding('items', code).factors, factors), bias: 0 };

  const among = (isOfTier: (ratings: number) => boolean, count: number): Promise<Ranked[]> => {
    const candidates = allowed.map((flag, item) => flag & Number(item !== code && isOfTier(counts[item]!)));
    return rankItems(session, against, direction, candidates, counts[code] === 0 ? 0 : count);
  };
  const first = await among((ratings) => ratings >= wellKnownFrom, top);
  const rest = await among((ratings) => ratings > 0 && ratings < wellKnownFrom, top - first.length);
  const items = [...first, ...rest].map(({ item, score }) => ({
    ...describe(item),
    score: Math.max(-1, Math.min(1, score)),
  }));
  return { item: describe(code), items, wellKnownFrom };
}
