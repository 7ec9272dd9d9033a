import { placeCsr } from '../../../common/backend/placement.ts';
import { InputError } from '../../../common/errors.ts';
import { formatCount } from '../../../common/format.ts';
import { namesColumn } from '../../../common/datasets/display-names.ts';
import type { Column, ColumnBatch, StreamedTable } from '../../../common/table.ts';
import { type SeenItems } from '../model.ts';
import { countingTo } from '../small-matrix.ts';
import { MAX_LIST_LENGTH } from '../traits.ts';
import type { ListRequest } from './answers.ts';
import { listMaker, type UserLists } from './lists.ts';
import type { TrainedModel } from './trained-model.ts';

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
  const { dataset } = session;
  const [userNames, itemNames] = [namesColumn(dataset, 'users'), namesColumn(dataset, 'items')];
  const [userCounts, itemCounts] = [await model.counts('users'), await model.counts('items')];
  const listsFor = await listMaker(
    model,
    asked,
    model.includesSeen(asked) ? undefined : everyonesItems(model),
  );

  function rowsOf(
    { items: listed, scores: given, length: top, fallbacks }: UserLists,
    first: number,
  ): ColumnBatch {
    let length = 0;
    for (let place = 0; place < listed.length; place++) length += Number(listed[place]! >= 0);
    const [users, items, ranks] = [new Int32Array(length), new Int32Array(length), new Int32Array(length)];
    const [scores, isFallback, isUntrained] = [
      new Float32Array(length),
      new Uint8Array(length),
      new Uint8Array(length),
    ];
    for (let at = 0, row = 0; at * top < listed.length; at++) {
      const flag = Number(fallbacks.has(at));
      for (let rank = 0; rank < top && listed[at * top + rank]! >= 0; rank++, row++) {
        users[row] = first + at;
        items[row] = listed[at * top + rank]!;
        ranks[row] = rank + 1;
        scores[row] = given[at * top + rank]!;
        isFallback[row] = flag;
        isUntrained[row] = Number(itemCounts[items[row]!] === 0);
      }
    }
    const ids = [
      { codes: users, texts: dataset.ids('users') },
      { codes: items, texts: dataset.ids('items') },
    ];
    const names = [userNames?.(users) ?? [], itemNames?.(items) ?? []].flat();
    return { length, columns: [...ids, ranks, scores, isFallback, isUntrained, ...names] };
  }

  async function* batches(): AsyncGenerator<ColumnBatch> {
    let user = 0;
    for await (const lists of listsFor(countingTo(userCounts.length))) {
      yield rowsOf(lists, user);
      user += lists.items.length / lists.length;
      const stage = `User ${formatCount(user)} of ${formatCount(userCounts.length)}`;
      session.report({ stage, fraction: user / userCounts.length });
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
  if (userNames) columns.push({ name: 'user_name', type: 'text' });
  if (itemNames) columns.push({ name: 'item_name', type: 'text' });
  return { columns, batches: batches() };
}
