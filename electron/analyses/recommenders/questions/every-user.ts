import type { TopLists } from '../../../common/backend/als-ops.ts';
import { placeCsr } from '../../../common/backend/placement.ts';
import { uploadChunk } from '../../../common/backend/upload-chunk.ts';
import { MAX_LIST_LENGTH } from '../least-squares/parameters.ts';
import { InputError } from '../../../common/errors.ts';
import { formatCount } from '../../../common/format.ts';
import type { ListRequest } from './answers.ts';
import type { Cell, Column, Row, StreamedTable } from '../../../common/table.ts';
import { hasSignal, topLists } from '../factors/top-lists.ts';
import { directoryOf } from './directory.ts';
import { Reserve, type Ranked } from './rank.ts';
import { allowedItems } from './restriction.ts';
import { rowOf, type TrainedModel } from './trained-model.ts';

/** Rows go to the writer about this many at a time, so that it can look for a cancel. */
const ROWS_AT_ONCE = 1 << 13;

/** A row for each place in each user's list: the lists that `recommend` gives, a page of users at a time. */
export async function topListsTable(model: TrainedModel, asked: ListRequest): Promise<StreamedTable> {
  const { top, restriction } = asked;
  if (top > MAX_LIST_LENGTH)
    throw new InputError(`Every user’s list can hold at most ${formatCount(MAX_LIST_LENGTH)} items.`);
  const { session } = model;
  const { backend, scope } = session;
  session.report({ stage: 'Loading the model' });
  const [users, items] = [await directoryOf(session, 'users'), await directoryOf(session, 'items')];
  const [userCounts, itemCounts] = [await model.counts('users'), await model.counts('items')];
  const allowed = await allowedItems(model, restriction);
  const reserve = new Reserve(itemCounts, await model.byPopularity('items'), allowed);
  const ratings = model.includesSeen(asked) ? undefined : { ...model.allRatings(), values: undefined };
  const trained = Uint8Array.from(itemCounts, Math.sign);
  const candidates = trained.map((flag, item) => flag & allowed[item]!);
  const request = {
    model: await model.whole(),
    users: userCounts.map((_, user) => user),
    k: top,
    skip: ratings && scope.own(await placeCsr(backend, ratings)),
    allowed: scope.own(await uploadChunk(backend, 'uint8', candidates)),
  };
  const isRestricted = candidates.some((flag, item) => flag !== trained[item]);
  const anyTrained = isRestricted ? scope.own(await uploadChunk(backend, 'uint8', trained)) : undefined;

  /** Whether each user of a page gets the popular items. A restriction has no say in that. */
  async function fallbacksOf(page: TopLists & { users: Int32Array }): Promise<boolean[]> {
    const best =
      model.implicit && anyTrained
        ? await backend.topItems({ ...request, users: page.users, k: 1, allowed: anyTrained })
        : page;
    const stride = best.items.length / page.users.length;
    const isSilent = (at: number): boolean => best.items[at]! >= 0 && !hasSignal(best.scores[at]!);
    return Array.from(
      page.users,
      (user, place) => userCounts[user] === 0 || (model.implicit && isSilent(place * stride)),
    );
  }

  function completed(user: number, list: Ranked[], isFallback: boolean): Ranked[] {
    if (!isFallback && list.length === top) return list;
    const seen = ratings ? rowOf(ratings, user).items : new Int32Array();
    if (isFallback) return reserve.popular(seen, top);
    const score = model.coldScore(model.embedding('users', user).bias);
    return [...list, ...reserve.untrained(seen, top - list.length, score)];
  }

  function rowFor(user: number, { item, score }: Ranked, at: number, isFallback: boolean): Row {
    const flags = [isFallback, itemCounts[item] === 0];
    const row: Cell[] = [users.ids[user]!, items.ids[item]!, at + 1, score, ...flags];
    if (users.hasNames) row.push(users.names[user]!);
    if (items.hasNames) row.push(items.names[item]!);
    return row;
  }

  async function* batches(): AsyncGenerator<Row[]> {
    let rows: Row[] = [];
    for await (const page of topLists(backend, request)) {
      const fallbacks = await fallbacksOf(page);
      for (const [place, user] of page.users.entries()) {
        const list: Ranked[] = [];
        for (let at = place * top; list.length < top && page.items[at]! >= 0; at++)
          list.push({ item: page.items[at]!, score: page.scores[at]! });
        const isFallback = fallbacks[place]!;
        completed(user, list, isFallback).forEach((ranked, at) =>
          rows.push(rowFor(user, ranked, at, isFallback)),
        );
        if (rows.length < ROWS_AT_ONCE && place < page.users.length - 1) continue;
        yield rows;
        rows = [];
        const stage = `User ${formatCount(user + 1)} of ${formatCount(userCounts.length)}`;
        session.report({ stage, fraction: (user + 1) / userCounts.length });
      }
    }
  }

  const columns: Column[] = [
    { name: 'user', type: 'text' },
    { name: 'item', type: 'text' },
    { name: 'rank', type: 'integer' },
    { name: 'score', type: 'float32' },
    { name: 'fallback', type: 'boolean' },
    { name: 'untrained', type: 'boolean' },
  ];
  if (users.hasNames) columns.push({ name: 'user_name', type: 'text' });
  if (items.hasNames) columns.push({ name: 'item_name', type: 'text' });
  return { columns, batches: batches() };
}
