import { placeCsr } from '../../../common/backend/placement.ts';
import { InputError } from '../../../common/errors.ts';
import { formatCount } from '../../../common/format.ts';
import type { Cell, Column, Row, StreamedTable } from '../../../common/table.ts';
import { type SeenItems } from '../model.ts';
import { countingTo } from '../small-matrix.ts';
import { MAX_LIST_LENGTH } from '../traits.ts';
import type { ListRequest } from './answers.ts';
import { directoryOf } from './directory.ts';
import { listMaker } from './lists.ts';
import type { Ranked } from './rank.ts';
import type { TrainedModel } from './trained-model.ts';

/** Rows go to the writer about this many at a time, so that it can look for a cancel. */
const ROWS_AT_ONCE = 1 << 13;

function everyonesItems(model: TrainedModel): SeenItems {
  const { backend, scope } = model.session;
  const matrix = model.allRatings();
  let placed: ReturnType<SeenItems['onDevice']> | undefined;
  const place = async (): ReturnType<SeenItems['onDevice']> =>
    scope.own(await placeCsr(backend, { ...matrix, values: undefined }));
  return { matrix, onDevice: () => (placed ??= place()) };
}

/** A row for each place in each user's list: the lists that `recommend` gives, a page of users at a time. */
export async function topListsTable(model: TrainedModel, asked: ListRequest): Promise<StreamedTable> {
  if (asked.top > MAX_LIST_LENGTH)
    throw new InputError(`Every user’s list can hold at most ${formatCount(MAX_LIST_LENGTH)} items.`);
  const { session } = model;
  session.report({ stage: 'Loading the model' });
  const [users, items] = [await directoryOf(session, 'users'), await directoryOf(session, 'items')];
  const [userCounts, itemCounts] = [await model.counts('users'), await model.counts('items')];
  const listsFor = await listMaker(
    model,
    asked,
    model.includesSeen(asked) ? undefined : everyonesItems(model),
  );

  function rowFor(user: number, { item, score }: Ranked, at: number, isFallback: boolean): Row {
    const flags = [isFallback, itemCounts[item] === 0];
    const row: Cell[] = [users.ids[user]!, items.ids[item]!, at + 1, score, ...flags];
    if (users.hasNames) row.push(users.names[user]!);
    if (items.hasNames) row.push(items.names[item]!);
    return row;
  }

  async function* batches(): AsyncGenerator<Row[]> {
    let rows: Row[] = [];
    let user = 0;
    for await (const lists of listsFor(countingTo(userCounts.length))) {
      for (const list of lists) {
        list.ranked.forEach((ranked, at) => rows.push(rowFor(user, ranked, at, list.fallback !== undefined)));
        user++;
        if (rows.length < ROWS_AT_ONCE && list !== lists.at(-1)) continue;
        yield rows;
        rows = [];
        const stage = `User ${formatCount(user)} of ${formatCount(userCounts.length)}`;
        session.report({ stage, fraction: user / userCounts.length });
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
