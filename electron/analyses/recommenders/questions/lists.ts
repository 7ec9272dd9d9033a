// The lists that users are given, one user at a time or all at once. The model's own items come first. Where it runs
// out, the most popular of the other items follow, and where it has nothing to say they are the whole list.
import {
  hasSignal,
  type History,
  type ListFilter,
  type Model,
  type SeenItems,
  type Users,
} from '../model.ts';
import { popularModel } from '../models/popular/model.ts';
import { MAX_LIST_LENGTH } from '../traits.ts';
import type { FallbackReason, ListRequest } from './answers.ts';
import { listsOf, longList, type Ranked } from './rank.ts';
import { allowedItems } from './restriction.ts';
import type { TrainedModel } from './trained-model.ts';

export interface UserList {
  ranked: Ranked[];
  /** Present when these are just the popular items, each scored by its number of ratings. */
  fallback?: FallbackReason;
}

function pick(users: Users, places: number[]): Users {
  return users instanceof Int32Array
    ? Int32Array.from(places, (at) => users[at]!)
    : places.map((at) => users[at]!);
}

/** Only a single user's list may be longer than a model makes at once. */
async function* pagesOf(
  model: Model,
  users: Users,
  top: number,
  filter: ListFilter,
): AsyncGenerator<Ranked[][]> {
  if (users.length === 0) return;
  if (top > MAX_LIST_LENGTH)
    yield [await longList((k, allowed) => model.topK(users, k, { allowed }), filter.allowed, top)];
  else for await (const page of model.topK(users, top, filter)) yield listsOf(page, top);
}

async function allOf(...request: Parameters<typeof pagesOf>): Promise<Ranked[][]> {
  const pages: Ranked[][][] = [];
  for await (const page of pagesOf(...request)) pages.push(page);
  return pages.flat();
}

/** `seen` is what the lists leave out: each known user's row of a matrix, or the items of the one user who is asked about. */
export async function listMaker(
  trained: TrainedModel,
  { top, restriction }: ListRequest,
  seen?: SeenItems | Int32Array,
): Promise<(users: Users) => AsyncGenerator<UserList[]>> {
  const model = await trained.load();
  const [userCounts, itemCounts] = [await trained.counts('users'), await trained.counts('items')];
  const popular = popularModel(trained.session.backend, userCounts.length, itemCounts);
  const skip = seen instanceof Int32Array ? undefined : seen;
  const allowed = (await allowedItems(trained, restriction)).slice();
  const known = Uint8Array.from(itemCounts, Math.sign);
  if (seen instanceof Int32Array) for (const item of seen) allowed[item] = known[item] = 0;
  const candidates = known.map((flag, item) => flag & allowed[item]!);
  const isRestricted = candidates.some((flag, item) => flag !== known[item]);

  function coldness(user: number | History): FallbackReason | undefined {
    if (typeof user !== 'number') return user.items.length === 0 ? 'no-ratings' : undefined;
    return userCounts[user] === 0 ? 'untrained-user' : undefined;
  }

  /** A restriction has no say in whether a user has a signal, and nor has a user who has seen every trained item. */
  async function fallbacksOf(users: Users, lists: Ranked[][]): Promise<UserList[]> {
    const isJudged = model.leastSignal !== undefined;
    const best = isJudged && isRestricted ? await allOf(model, users, 1, { allowed: known, skip }) : lists;
    const empty = isJudged ? [...best.keys()].filter((at) => best[at]!.length === 0) : [];
    const unseen = await allOf(popular, pick(users, empty), 1, { allowed: known, skip });
    const sated = new Set(empty.filter((_, at) => unseen[at]!.length === 0));
    return lists.map((ranked, at) => {
      const { item = -1, score = 0 } = best[at]![0] ?? {};
      const fallback =
        coldness(users[at]!) ?? (hasSignal(model, item, score) || sated.has(at) ? undefined : 'no-signal');
      return fallback ? { ranked: [], fallback } : { ranked };
    });
  }

  async function fill(users: Users, lists: UserList[]): Promise<void> {
    const short = [...lists.keys()].filter((at) => lists[at]!.ranked.length < top);
    const reserves = await allOf(popular, pick(users, short), top, { allowed, skip });
    const unscored: { at: number; added: Ranked }[] = [];
    short.forEach((at, place) => {
      const { ranked, fallback } = lists[at]!;
      const listed = new Set(ranked.map(({ item }) => item));
      for (const added of reserves[place]!.filter(({ item }) => !listed.has(item)).slice(
        0,
        top - listed.size,
      )) {
        ranked.push(added);
        if (!fallback) unscored.push({ at, added });
      }
    });
    if (unscored.length === 0) return;
    const items = Int32Array.from(unscored, ({ added: { item } }) => (itemCounts[item] ? item : -1));
    const scores = await model.score(
      pick(
        users,
        unscored.map(({ at }) => at),
      ),
      items,
    );
    unscored.forEach(({ added }, at) => (added.score = scores[at]!));
  }

  return async function* (users) {
    let done = 0;
    for await (const page of pagesOf(model, users, top, { allowed: candidates, skip })) {
      const some = users.slice(done, (done += page.length));
      const lists = await fallbacksOf(some, page);
      await fill(some, lists);
      yield lists;
    }
  };
}
