import { InputError } from '../../../common/errors.ts';
import type {
  FallbackReason,
  GivenRating,
  ListRequest,
  NewUserRecommendations,
  Recommendations,
  ScoredItem,
} from './answers.ts';
import { hasSignal } from '../factors/top-lists.ts';
import { directoryOf } from './directory.ts';
import { describer, findUser, requireItem } from './lookup.ts';
import { rankItems, Reserve, type Ranked } from './rank.ts';
import { allowedItems } from './restriction.ts';
import { tasteOfNewUser, tasteOfUser, type Taste } from './tastes.ts';
import { rowOf, type TrainedModel } from './trained-model.ts';

/** `own` holds the user's items. Without a taste, or with one that says nothing, these are the popular items. */
async function listFor(
  model: TrainedModel,
  request: ListRequest,
  own: Int32Array,
  taste: Taste | FallbackReason,
): Promise<Recommendations> {
  const { top, restriction, explain } = request;
  const seen = model.includesSeen(request) ? new Int32Array() : own;
  const counts = await model.counts('items');
  const allowed = await allowedItems(model, restriction);
  const describe = await describer(model, 'items');
  const reserve = async (): Promise<Reserve> =>
    new Reserve(counts, await model.byPopularity('items'), allowed);
  const scored = ({ item, score }: Ranked): ScoredItem => ({
    ...describe(item),
    score,
    ...(counts[item] === 0 && { untrained: true }),
  });
  if (typeof taste === 'string')
    return { items: (await reserve()).popular(seen, top).map(scored), fallback: taste };

  const candidates = Uint8Array.from(counts, Math.sign);
  for (const item of seen) candidates[item] = 0;
  const against = { factors: model.factors, mean: model.mean, items: await model.itemSide() };
  const rank = (flags: Uint8Array, length: number): Promise<Ranked[]> =>
    rankItems(model.session, against, taste.embedding, flags, length);
  const [best] = model.implicit ? await rank(candidates.slice(), 1) : [];
  if (best && !hasSignal(best.score)) return listFor(model, request, own, 'no-signal');

  const ranked = await rank(
    candidates.map((flag, item) => flag & allowed[item]!),
    top,
  );
  const explained = explain && (await taste.explainer?.());
  const items = ranked.map((one) => ({ ...scored(one), ...(explained && { explanation: explained(one) }) }));
  if (items.length === top) return { items };
  const rest = (await reserve()).untrained(seen, top - items.length, model.coldScore(taste.embedding.bias));
  return { items: [...items, ...rest.map(scored)] };
}

/** A user's best items. Those that they have in the dataset, held out or not, count as seen. */
export async function recommend(
  model: TrainedModel,
  request: ListRequest & { user: string },
): Promise<Recommendations> {
  const code = await findUser(model, request.user);
  if (code < 0) return listFor(model, request, new Int32Array(), 'unknown-user');
  const user = (await describer(model, 'users'))(code);
  const seen = rowOf(model.allRatings(), code).items;
  const taste = user.ratings === 0 ? 'untrained-user' : tasteOfUser(model, code);
  // A location's ratings are not here to explain with.
  const explain = request.explain && !model.session.dataset.record.location;
  return { user, ...(await listFor(model, { ...request, explain }, seen, taste)) };
}

/** An item that is given twice keeps its last value. */
export async function recommendToNewUser(
  model: TrainedModel,
  request: ListRequest & { ratings: GivenRating[] },
): Promise<NewUserRecommendations> {
  const given = new Map<number, number>();
  for (const { item, value } of request.ratings) {
    if (model.implicit && value < 0)
      throw new InputError(`An implicit model needs values of 0 or more, and "${item}" has ${value}.`);
    given.set(await requireItem(model, item), value);
  }
  const counts = await model.counts('items');
  const { ids } = await directoryOf(model.session, 'items');
  const seen = Int32Array.from(given.keys()).sort();
  const items = seen.filter((item) => counts[item]! > 0 && !(model.implicit && given.get(item) === 0));
  const ignored = [...seen].filter((item) => counts[item] === 0).map((item) => ids[item]!);
  if (items.length === 0) {
    const factors = Array<number>(model.factors).fill(0);
    return { ...(await listFor(model, request, seen, 'no-ratings')), factors, bias: 0, ignored };
  }
  const rated = { items, values: Float32Array.from(items, (item) => given.get(item)!) };
  const taste = await tasteOfNewUser(model, rated);
  const { embedding } = taste;
  if (!Number.isFinite(embedding.bias) || !embedding.factors.every(Number.isFinite))
    throw new InputError('These values are too large to solve for in float32.');
  return {
    ...(await listFor(model, request, seen, taste)),
    factors: Array.from(embedding.factors),
    bias: embedding.bias,
    ignored,
  };
}
