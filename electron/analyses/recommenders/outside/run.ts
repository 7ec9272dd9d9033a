// Lists that another program made, as a scorer that looks them up. They are held to the rules of any model: an item
// that the user already has is passed over, unless lists may hold those. An item without training rows can be no hit,
// and keeps its place. A user without a list gets none.
import { rowLengths } from '../../../common/arrays.ts';
import { InputError } from '../../../common/errors.ts';
import type { Session } from '../../analysis.ts';
import { RowReader } from '../evaluate/entries.ts';
import { includesSorted } from '../evaluate/ranking-metrics.ts';
import type { ModelCode } from '../learner.ts';
import type { Scorer } from '../model.ts';
import { splitIds } from '../split/ids.ts';
import { testDatasetOf } from '../split/split.ts';
import type { RatingsSplit } from '../split/views.ts';
import type { ListsFile } from './lists-file.ts';
import type { ListsReading, ModelParameters } from './spec.ts';

const PAGE_USERS = 1 << 13;

/** User u's list is `items` and `scores` from `starts[u]` to `ends[u]`. */
interface Lists {
  starts: Int32Array;
  ends: Int32Array;
  items: Int32Array;
  scores: Float32Array;
}

/** The split's code for each of the file's ids, or −1. */
function codesOf(
  file: ListsFile,
  domain: 'users' | 'items',
  known: string[],
  datasetName: string,
): Int32Array {
  const given = domain === 'users' ? file.userIds : file.itemIds;
  // Another system may write an accented letter as two characters. An exact match comes last, and so wins.
  const places = new Map(known.map((id, code) => [id.normalize(), code]));
  known.forEach((id, code) => places.set(id, code));
  const codes = Int32Array.from(given, (id) => places.get(id) ?? places.get(id.normalize()) ?? -1);
  if (codes.some((code) => code >= 0)) return codes;
  throw new InputError(
    `None of the ${domain} of ${file.name} is in ${datasetName}: it has ids such as "${given[0]}", and the data such as "${known[0]}". Check which column is which, and how the ids are written.`,
  );
}

/** The file's rows of each user in turn, in the file's order. */
function groupByUser(
  file: ListsFile,
  codes: Int32Array,
  users: number,
): { starts: Int32Array; rows: Int32Array } {
  const starts = new Int32Array(users + 1);
  for (const user of file.users) if (codes[user]! >= 0) starts[codes[user]! + 1]!++;
  for (let user = 0; user < users; user++) starts[user + 1]! += starts[user]!;
  const [next, rows] = [starts.slice(), new Int32Array(starts[users]!)];
  file.users.forEach((user, row) => codes[user]! >= 0 && (rows[next[codes[user]!]!++] = row));
  return { starts, rows };
}

function arrange(
  session: Session,
  split: RatingsSplit,
  parameters: ModelParameters,
  file: ListsFile,
): { lists: Lists; reading: ListsReading } {
  const { dataset } = session;
  const [userIds, itemIds] = (['users', 'items'] as const).map((domain) =>
    splitIds(domain, dataset, testDatasetOf(session, parameters)),
  ) as [string[], string[]];
  const { starts, rows } = groupByUser(
    file,
    codesOf(file, 'users', userIds, dataset.record.name),
    userIds.length,
  );
  const itemCodes = codesOf(file, 'items', itemIds, dataset.record.name);
  const [userCounts, itemCounts] = [split.profile.userCounts.read(), split.profile.itemCounts.read()];
  const testRows = split.test && rowLengths(split.test);
  const known = new RowReader(split.seen.known);
  const lists = {
    starts,
    ends: starts.slice(),
    items: new Int32Array(rows.length),
    scores: new Float32Array(rows.length),
  };
  const reading = { usersWithoutList: 0, seenPlaces: 0, untrainedPlaces: 0, notices: file.notices };
  const lastListedBy = new Int32Array(itemCodes.length).fill(-1);
  const { merits } = file;

  for (let user = 0; user < userIds.length; user++) {
    if (user % PAGE_USERS === 0) session.cancel.throwIfCancelled();
    const own = rows
      .subarray(starts[user], starts[user + 1])
      .sort((a, b) => merits[b]! - merits[a]! || a - b);
    if (own.length === 0 && userCounts[user] && testRows?.[user]) reading.usersWithoutList++;
    const seen = userCounts[user] && !parameters.includeSeen ? known.columnsOf(user) : undefined;
    let score = 0;
    own.forEach((row, at) => {
      // Whole steps, since merits that differ may not as float32.
      if (merits[row] !== merits[own[at - 1]!]) score--;
      const given = file.items[row]!;
      const item = itemCodes[given]!;
      if (lastListedBy[given] === user) return;
      lastListedBy[given] = user;
      if (seen && includesSorted(seen, item)) return void reading.seenPlaces++;
      if (!itemCounts[item]) reading.untrainedPlaces++;
      lists.items[lists.ends[user]!] = itemCounts[item] ? item : itemCounts.length;
      lists.scores[lists.ends[user]!++] = score;
    });
  }
  return { lists, reading };
}

function scorerOf({ starts, ends, items, scores }: Lists): Scorer {
  return {
    listsNewUsers: true,
    async *topK(users, k) {
      for (let first = 0; first < users.length; first += PAGE_USERS) {
        const some = users.subarray(first, first + PAGE_USERS);
        const page = {
          items: new Int32Array(some.length * k).fill(-1),
          scores: new Float32Array(some.length * k),
        };
        some.forEach((user, at) => {
          const [start, end] = [starts[user]!, Math.min(ends[user]!, starts[user]! + k)];
          page.items.set(items.subarray(start, end), at * k);
          page.scores.set(scores.subarray(start, end), at * k);
        });
        yield page;
      }
    },
    score: () => Promise.reject(new InputError('Lists that were made elsewhere have no scores.')),
  };
}

export const code: ModelCode<ModelParameters> = {
  async train(context, split, parameters) {
    if (!split.test && !split.repeatRows)
      throw new InputError('There are no test rows to score the lists on. Give test data, or a test share.');
    const { lists, reading } = arrange(
      context,
      split,
      parameters,
      await context.readListsFile(parameters.lists),
    );
    const scorer = scorerOf(lists);
    return { lend: (_, use) => use(scorer), finish: async () => reading };
  },
  load({ run }) {
    throw new InputError(`${run.name} only scored a file of lists, and has no model to ask.`);
  },
};
