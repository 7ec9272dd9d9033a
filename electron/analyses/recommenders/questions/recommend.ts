import { InputError } from '../../../common/errors.ts';
import type { Explainer, History } from '../model.ts';
import type {
  Explanation,
  GivenRating,
  ListRequest,
  Named,
  NewUserRecommendations,
  Recommendations,
  ScoredItem,
} from './answers.ts';
import { listMaker, type UserLists } from './lists.ts';
import { describer, findUser, requireItem } from './lookup.ts';
import { listsOf, type Ranked } from './rank.ts';
import { wellRatedFor } from './restriction.ts';
import type { TrainedModel } from './trained-model.ts';

const REASONS = 5;
const NO_HISTORY: History = { items: new Int32Array(), values: new Float32Array() };

async function explanationOf(
  describe: (item: number) => Named,
  explainer: Explainer,
  { item, score }: Ranked,
): Promise<Explanation> {
  const { items, values } = explainer.history;
  const { base, contributions } = await explainer.partsOf(item);
  const parts = contributions.map((contribution, at) => ({ at, contribution }));
  const sumOf = (some: typeof parts): number => some.reduce((sum, part) => sum + part.contribution, 0);
  const most = parts
    .filter(({ contribution }) => contribution > 0)
    .sort((a, b) => b.contribution - a.contribution)
    .slice(0, REASONS);
  return {
    base,
    because: most.map(({ at, contribution }) => {
      const { id, name } = describe(items[at]!);
      return { id, name, value: values?.[at] ?? null, contribution };
    }),
    others: sumOf(parts) - sumOf(most),
    remainder: score - base - sumOf(parts),
  };
}

async function listFor(
  model: TrainedModel,
  request: ListRequest,
  user: number | History,
  seen: () => Int32Array,
): Promise<Recommendations> {
  const listsFor = await listMaker(model, request, model.includesSeen(request) ? undefined : seen());
  let lists: UserLists | undefined;
  for await (const page of listsFor(typeof user === 'number' ? Int32Array.of(user) : [user])) lists = page;
  const [ranked, fallback] = [listsOf(lists!, lists!.length)[0]!, lists!.fallbacks.get(0)];
  const counts = await model.counts('items');
  const describe = await describer(model, 'items');
  const explainer = request.explain && !fallback && (await (await model.load()).explain?.(user));
  const items: ScoredItem[] = [];
  for (const one of ranked)
    items.push({
      ...describe(one.item),
      score: one.score,
      ...(counts[one.item] === 0
        ? { untrained: true }
        : explainer && { explanation: await explanationOf(describe, explainer, one) }),
    });
  const wellRatedFrom = fallback ? 1 : await wellRatedFor(model, request.restriction);
  const isTrending = fallback && (await model.load()).fallbackScores;
  return {
    items,
    ...(fallback && { fallback }),
    ...(isTrending && { trending: true }),
    ...(wellRatedFrom > 1 && { wellRatedFrom }),
  };
}

/** A user's best items. Those that they have in the dataset, held out or not, count as seen. */
export async function recommend(
  model: TrainedModel,
  request: ListRequest & { user: string },
): Promise<Recommendations> {
  const { dataset, views } = model.session;
  const code = await findUser(model, request.user);
  if (code < 0)
    return {
      ...(await listFor(model, request, NO_HISTORY, () => NO_HISTORY.items)),
      fallback: 'unknown-user',
    };
  const user = (await describer(model, 'users'))(code);
  // A location's ratings are not here to explain with.
  const explain = request.explain && !dataset.record.location;
  return {
    user,
    ...(await listFor(model, { ...request, explain }, code, () => views.itemsOf(dataset, code))),
  };
}

/** The ratings run from the oldest to the latest. An item that is given twice keeps its last value and place. */
export async function recommendToNewUser(
  model: TrainedModel,
  request: ListRequest & { ratings: GivenRating[] },
): Promise<NewUserRecommendations> {
  const given = new Map<number, number>();
  for (const { item, value } of request.ratings) {
    if (model.ranks && value < 0)
      throw new InputError(`An implicit model needs values of 0 or more, and "${item}" has ${value}.`);
    const code = await requireItem(model, item);
    given.delete(code);
    given.set(code, value);
  }
  const counts = await model.counts('items');
  const ids = model.session.dataset.ids('items');
  const seen = Int32Array.from(given.keys()).sort();
  const counted = [...given.keys()].filter(
    (item) => counts[item]! > 0 && !(model.ranks && given.get(item) === 0),
  );
  const steps = new Map(counted.reverse().map((item, later) => [item, later]));
  const items = Int32Array.from(counted).sort();
  const history = {
    items,
    values: Float32Array.from(items, (item) => given.get(item)!),
    steps: items.map((item) => steps.get(item)!),
  };
  const vector = await (await model.load()).userVector?.(history);
  return {
    ...(await listFor(model, request, history, () => seen)),
    ...(vector && { factors: Array.from(vector.factors), bias: vector.bias }),
    ignored: [...seen].filter((item) => counts[item] === 0).map((item) => ids.get(item)),
  };
}
