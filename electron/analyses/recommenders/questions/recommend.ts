import { InputError } from '../../../common/errors.ts';
import type { Explainer, History } from '../model.ts';
import type {
  Explanation,
  GivenRating,
  ListRequest,
  NewUserRecommendations,
  Recommendations,
  ScoredItem,
} from './answers.ts';
import { directoryOf, type Directory } from './directory.ts';
import { listMaker, type UserList } from './lists.ts';
import { describer, findUser, requireItem } from './lookup.ts';
import type { Ranked } from './rank.ts';
import type { TrainedModel } from './trained-model.ts';

const REASONS = 5;
const NO_HISTORY: History = { items: new Int32Array(), values: new Float32Array() };

function explanationOf(
  { ids, names }: Directory,
  explainer: Explainer,
  { item, score }: Ranked,
): Explanation {
  const { items, values } = explainer.history;
  const { base, contributions } = explainer.partsOf(item);
  const parts = contributions.map((contribution, at) => ({ at, contribution }));
  const sumOf = (some: typeof parts): number => some.reduce((sum, part) => sum + part.contribution, 0);
  const most = parts
    .filter(({ contribution }) => contribution > 0)
    .sort((a, b) => b.contribution - a.contribution)
    .slice(0, REASONS);
  return {
    base,
    because: most.map(({ at, contribution }) => ({
      id: ids[items[at]!]!,
      name: names[items[at]!]!,
      value: values?.[at] ?? null,
      contribution,
    })),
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
  const lists: UserList[] = [];
  for await (const page of listsFor(typeof user === 'number' ? Int32Array.of(user) : [user]))
    lists.push(...page);
  const { ranked, fallback } = lists[0]!;
  const counts = await model.counts('items');
  const describe = await describer(model, 'items');
  const directory = await directoryOf(model.session, 'items');
  const explainer = request.explain && !fallback && (await (await model.load()).explain?.(user));
  const items = ranked.map((one): ScoredItem => ({
    ...describe(one.item),
    score: one.score,
    ...(counts[one.item] === 0
      ? { untrained: true }
      : explainer && { explanation: explanationOf(directory, explainer, one) }),
  }));
  return { items, ...(fallback && { fallback }) };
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

/** An item that is given twice keeps its last value. */
export async function recommendToNewUser(
  model: TrainedModel,
  request: ListRequest & { ratings: GivenRating[] },
): Promise<NewUserRecommendations> {
  const given = new Map<number, number>();
  for (const { item, value } of request.ratings) {
    if (model.ranks && value < 0)
      throw new InputError(`An implicit model needs values of 0 or more, and "${item}" has ${value}.`);
    given.set(await requireItem(model, item), value);
  }
  const counts = await model.counts('items');
  const { ids } = await directoryOf(model.session, 'items');
  const seen = Int32Array.from(given.keys()).sort();
  const items = seen.filter((item) => counts[item]! > 0 && !(model.ranks && given.get(item) === 0));
  const history = { items, values: Float32Array.from(items, (item) => given.get(item)!) };
  const vector = await (await model.load()).userVector?.(history);
  return {
    ...(await listFor(model, request, history, () => seen)),
    ...(vector && { factors: Array.from(vector.factors), bias: vector.bias }),
    ignored: [...seen].filter((item) => counts[item] === 0).map((item) => ids[item]!),
  };
}
