// The lists that users are given, one user at a time or all at once. The model's own items come first. Where it runs
// out, the most popular of the other items follow, and where it has nothing to say they are the whole list. A model
// that knows what is trending falls back on that instead.
import type { TopLists } from '../../../common/backend/als-ops.ts';
import {
  hasSignal,
  scoredCode,
  type History,
  type ListFilter,
  type Model,
  type SeenItems,
  type Users,
} from '../model.ts';
import { popularModel } from '../models/popular/model.ts';
import { MAX_LIST_LENGTH } from '../traits.ts';
import type { FallbackReason, ListRequest } from './answers.ts';
import { longList } from './rank.ts';
import { allowedItems, wellRatedFor } from './restriction.ts';
import type { TrainedModel } from './trained-model.ts';

/** The lists of some users. Each has `length` places, of which the last hold −1 if items run out. */
export interface UserLists extends TopLists {
  length: number;
  /** By a user's place among these: why they have just the popular items, each scored by its number of ratings or its trend. */
  fallbacks: Map<number, FallbackReason>;
}

function pick(users: Users, places: number[]): Users {
  return users instanceof Int32Array
    ? new Int32Array(places).map((at) => users[at]!)
    : places.map((at) => users[at]!);
}

function placesWhere(count: number, test: (at: number) => boolean): number[] {
  const places: number[] = [];
  for (let at = 0; at < count; at++) if (test(at)) places.push(at);
  return places;
}

function emptyLists(places: number): TopLists {
  return { items: new Int32Array(places).fill(-1), scores: new Float32Array(places) };
}

/** Only a single user's list may be longer than a model makes at once. */
async function* pagesOf(
  model: Model,
  users: Users,
  top: number,
  filter: ListFilter,
): AsyncGenerator<TopLists> {
  if (users.length === 0) return;
  if (top <= MAX_LIST_LENGTH) return yield* model.topK(users, top, filter);
  const list = emptyLists(top);
  const ranked = await longList((k, allowed) => model.topK(users, k, { allowed }), filter.allowed, top);
  ranked.forEach(({ item, score }, at) => ([list.items[at], list.scores[at]] = [item, score]));
  yield list;
}

async function allOf(model: Model, users: Users, top: number, filter: ListFilter): Promise<TopLists> {
  const all = emptyLists(users.length * top);
  let done = 0;
  for await (const { items, scores } of pagesOf(model, users, top, filter)) {
    all.items.set(items, done);
    all.scores.set(scores, done);
    done += items.length;
  }
  return all;
}

/** `seen` is what the lists leave out: each known user's row of a matrix, or the items of the one user who is asked about. */
export async function listMaker(
  trained: TrainedModel,
  { top: wanted, restriction }: ListRequest,
  seen?: SeenItems | Int32Array,
): Promise<(users: Users) => AsyncGenerator<UserLists>> {
  const model = await trained.load();
  const [userCounts, itemCounts] = [await trained.counts('users'), await trained.counts('items')];
  const top = Math.min(wanted, itemCounts.length);
  const popular = popularModel(
    trained.session.backend,
    userCounts.length,
    model.fallbackScores ?? itemCounts,
  );
  const skip = seen instanceof Int32Array ? undefined : seen;
  const allowed = (await allowedItems(trained, restriction)).slice();
  const known = new Uint8Array(itemCounts.map(Math.sign));
  if (seen instanceof Int32Array) for (const item of seen) allowed[item] = known[item] = 0;
  const least = await wellRatedFor(trained, restriction);
  const candidates = known.map((flag, item) => (itemCounts[item]! >= least ? flag & allowed[item]! : 0));
  const isRestricted = candidates.some((flag, item) => flag !== known[item]);

  function coldness(user: number | History): FallbackReason | undefined {
    if (typeof user !== 'number') return user.items.length === 0 ? 'no-ratings' : undefined;
    return userCounts[user] === 0 ? 'untrained-user' : undefined;
  }

  /** A restriction has no say in whether a user has a signal, and nor has a user who has seen every trained item. */
  async function fallbacksOf(users: Users, lists: TopLists): Promise<UserLists['fallbacks']> {
    const isJudged = model.leastSignal !== undefined;
    const [best, step] =
      isJudged && isRestricted ? [await allOf(model, users, 1, { allowed: known, skip }), 1] : [lists, top];
    const empty = isJudged ? placesWhere(users.length, (at) => best.items[at * step]! < 0) : [];
    const unseen = await allOf(popular, pick(users, empty), 1, { allowed: known, skip });
    const sated = new Set(empty.filter((_, at) => unseen.items[at]! < 0));
    const fallbacks: UserLists['fallbacks'] = new Map();
    for (let at = 0; at < users.length; at++) {
      const isHeard = hasSignal(model, best.items[at * step]!, best.scores[at * step]!) || sated.has(at);
      const reason = coldness(users[at]!) ?? (isHeard ? undefined : 'no-signal');
      if (reason) fallbacks.set(at, reason);
    }
    return fallbacks;
  }

  const isListed = new Uint8Array(itemCounts.length);

  async function fill(users: Users, { items, scores, fallbacks }: UserLists): Promise<void> {
    for (const at of fallbacks.keys()) items.fill(-1, at * top, (at + 1) * top);
    const short = placesWhere(users.length, (at) => items[(at + 1) * top - 1]! < 0);
    const reserves = await allOf(popular, pick(users, short), top, { allowed, skip });
    const unscored: number[] = [];
    short.forEach((at, reserve) => {
      const [start, end, ownEnd] = [at * top, (at + 1) * top, items.indexOf(-1, at * top)];
      for (let place = start; place < ownEnd; place++) isListed[items[place]!] = 1;
      for (let place = ownEnd, next = reserve * top; place < end && next < (reserve + 1) * top; next++) {
        const item = reserves.items[next]!;
        if (item < 0 || isListed[item]) continue;
        if (!fallbacks.has(at)) unscored.push(place);
        items[place] = item;
        scores[place++] = reserves.scores[next]!;
      }
      for (let place = start; place < ownEnd; place++) isListed[items[place]!] = 0;
    });
    if (unscored.length === 0) return;
    const added = new Int32Array(unscored).map((place) => scoredCode(model, itemCounts, items[place]!));
    const owners = unscored.map((place) => Math.floor(place / top));
    (await model.score(pick(users, owners), added)).forEach((score, at) => (scores[unscored[at]!] = score));
  }

  return async function* (users) {
    let done = 0;
    for await (const page of pagesOf(model, users, top, { allowed: candidates, skip })) {
      const some = users.slice(done, (done += page.items.length / top));
      const fallbacks = await fallbacksOf(some, page);
      const lists = { items: page.items.slice(), scores: page.scores.slice(), length: top, fallbacks };
      await fill(some, lists);
      yield lists;
    }
  };
}
