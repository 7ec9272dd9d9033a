import { InputError } from '../../../common/errors.ts';
import type { Model } from '../model.ts';
import type { ListRequest, SimilarItems } from './answers.ts';
import { describer, requireItem } from './lookup.ts';
import { longList, type Ranked } from './rank.ts';
import { allowedItems } from './restriction.ts';
import type { TrainedModel } from './trained-model.ts';

/**
 * An item with one rating points wherever its one user does, and among thousands of those some are close to
 * anything by chance. The bar rises with the item's own ratings, so that a niche item keeps its niche.
 */
function wellKnownBeside(ratings: number): number {
  return Math.max(5, Math.min(50, Math.round(ratings / 10)));
}

export async function similarityOf(model: TrainedModel): Promise<NonNullable<Model['similar']>> {
  const { similar } = await model.load();
  if (similar) return similar;
  throw new InputError(`${model.run.name} cannot tell which items are alike. Ask another kind of model.`);
}

/** A restriction's own least number of ratings replaces the usual one. */
export async function similarItems(
  model: TrainedModel,
  { item: wanted, top, restriction }: ListRequest & { item: string },
): Promise<SimilarItems> {
  const similar = await similarityOf(model);
  const code = await requireItem(model, wanted);
  const counts = await model.counts('items');
  const describe = await describer(model, 'items');
  const allowed = await allowedItems(model, restriction);
  const wellKnownFrom = Math.max(1, restriction?.minRatings ?? wellKnownBeside(counts[code]!));

  const among = (isOfTier: (ratings: number) => boolean, count: number): Promise<Ranked[]> => {
    const candidates = allowed.map((flag, item) => flag & Number(item !== code && isOfTier(counts[item]!)));
    return longList(
      (k, flags) => similar(Int32Array.of(code), k, flags),
      candidates,
      counts[code] === 0 ? 0 : count,
    );
  };
  const first = await among((ratings) => ratings >= wellKnownFrom, top);
  const rest = await among((ratings) => ratings > 0 && ratings < wellKnownFrom, top - first.length);
  const items = [...first, ...rest].map(({ item, score }) => ({
    ...describe(item),
    score: Math.max(-1, Math.min(1, score)),
  }));
  return { item: describe(code), items, wellKnownFrom };
}
