// The exact top k of a weighted sum of scores, without scoring every item (Fagin's threshold algorithm). The weights
// must be positive. An item that is in none of the parts' own lists scores at most the weighted sum of those lists' last
// scores. So a list is final once its k-th score reaches that sum, and the other users are asked again, deeper.
import type { TopLists } from '../../../common/backend/als-ops.ts';
import { rowOf, type History, type ListFilter, type Model, type Users } from '../model.ts';
import { countingTo } from '../small-matrix.ts';
import { MAX_LIST_LENGTH } from '../traits.ts';

const LEAST_DEPTH = 32;
const DEEPER = 4;
/** The most candidates that are held at once. */
const PAGE_PAIRS = 1 << 21;

interface Sum extends Pick<Model, 'score'> {
  models: Model[];
  factorsOf(user: number | History): number[];
}

/** Each user's candidates lie from their offset to the next. No other item scores above the user's bound. */
interface Candidates {
  offsets: Int32Array;
  items: Int32Array;
  bounds: Float64Array;
}

function usersAt(users: Users, places: Int32Array): Users {
  return users instanceof Int32Array
    ? places.map((at) => users[at]!)
    : Array.from(places, (at) => users[at]!);
}

export function emptyLists(slots: number): TopLists {
  return { items: new Int32Array(slots).fill(-1), scores: new Float32Array(slots) };
}

export async function wholeLists(pages: AsyncIterable<TopLists>, slots: number): Promise<TopLists> {
  const lists = emptyLists(slots);
  let done = 0;
  for await (const { items, scores } of pages) {
    lists.items.set(items, done);
    lists.scores.set(scores, done);
    done += items.length;
  }
  return lists;
}

/** Puts an item into the list that lies from `first` to `end`, if it belongs there. The lower item leads among equals. */
export function offer(
  { items, scores }: TopLists,
  first: number,
  end: number,
  item: number,
  score: number,
): void {
  let at = end;
  for (; at > first; at--) {
    const [other, theirs] = [items[at - 1]!, scores[at - 1]!];
    if (other >= 0 && (theirs > score || (theirs === score && other < item))) break;
    if (at < end) [items[at], scores[at]] = [other, theirs];
  }
  if (at < end) [items[at], scores[at]] = [item, score];
}

async function listedByParts(sum: Sum, users: Users, depth: number, filter: ListFilter): Promise<Candidates> {
  const lists: TopLists[] = [];
  for (const model of sum.models)
    lists.push(await wholeLists(model.topK(users, depth, filter), users.length * depth));
  const offsets = new Int32Array(users.length + 1);
  const items = new Int32Array(users.length * depth * lists.length);
  const bounds = new Float64Array(users.length);
  const lastTaker = new Int32Array(filter.allowed.length).fill(-1);
  let count = 0;
  for (let row = 0; row < users.length; row++) {
    const factors = sum.factorsOf(users[row]!);
    const last = (row + 1) * depth - 1;
    let isOpen = false;
    lists.forEach((list, part) => {
      for (let at = row * depth; at <= last && list.items[at]! >= 0; at++) {
        if (lastTaker[list.items[at]!] !== row) lastTaker[(items[count++] = list.items[at]!)] = row;
      }
      // A short list has left out only items that score 0, and a full one may have too.
      if (list.items[last]! < 0) return;
      isOpen = true;
      const mayOmit = sum.models[part]!.leastSignal === 0;
      bounds[row]! += factors[part]! * Math.max(list.scores[last]!, mayOmit ? 0 : -Infinity);
    });
    if (!isOpen) bounds[row] = -Infinity;
    offsets[row + 1] = count;
  }
  return { offsets, items: items.subarray(0, count), bounds };
}

function everyItem(users: Users, { allowed, skip }: ListFilter): Candidates {
  const all = countingTo(allowed.length).filter((item) => allowed[item]);
  const offsets = new Int32Array(users.length + 1);
  const items = new Int32Array(users.length * all.length);
  users.forEach((user, row) => {
    const seen = new Set(skip && typeof user === 'number' ? rowOf(skip.matrix, user).items : []);
    const own = all.filter((item) => !seen.has(item));
    items.set(own, offsets[row]);
    offsets[row + 1] = offsets[row]! + own.length;
  });
  const bounds = new Float64Array(users.length).fill(-Infinity);
  return { offsets, items: items.subarray(0, offsets.at(-1)), bounds };
}

/** Writes the lists of the users at `places`, and returns the places whose lists are not yet certain. */
async function rank(
  sum: Sum,
  users: Users,
  places: Int32Array,
  { offsets, items, bounds }: Candidates,
  lists: TopLists,
): Promise<number[]> {
  const k = lists.items.length / users.length;
  const owners = new Int32Array(items.length);
  places.forEach((place, row) => owners.fill(place, offsets[row], offsets[row + 1]));
  const scores = items.length > 0 ? await sum.score(usersAt(users, owners), items) : [];
  return [...places].filter((place, row) => {
    const [first, end] = [place * k, (place + 1) * k];
    lists.items.fill(-1, first, end);
    for (let at = offsets[row]!; at < offsets[row + 1]!; at++)
      offer(lists, first, end, items[at]!, scores[at]!);
    const least = lists.items[end - 1]! < 0 ? -Infinity : lists.scores[end - 1]!;
    return least < Math.fround(bounds[row]!);
  });
}

export async function* blendedLists(
  sum: Sum,
  everyone: Users,
  k: number,
  filter: ListFilter,
): AsyncGenerator<TopLists> {
  const deepest = (depth: number): number => Math.min(depth, MAX_LIST_LENGTH);
  const firstDepth = deepest(Math.max(LEAST_DEPTH, 3 * k));
  const usersPerPage = (depth: number): number =>
    Math.ceil(PAGE_PAIRS / (Number.isFinite(depth) ? depth * sum.models.length : filter.allowed.length));

  for (let first = 0; first < everyone.length; first += usersPerPage(firstDepth)) {
    const users = everyone.slice(first, first + usersPerPage(firstDepth));
    const lists = emptyLists(users.length * k);
    let open = countingTo(users.length);
    for (let depth = firstDepth; open.length > 0;) {
      const left: number[][] = [];
      for (let from = 0; from < open.length; from += usersPerPage(depth)) {
        const places = open.subarray(from, from + usersPerPage(depth));
        const some = usersAt(users, places);
        const candidates = Number.isFinite(depth)
          ? await listedByParts(sum, some, depth, filter)
          : everyItem(some, filter);
        left.push(await rank(sum, users, places, candidates, lists));
      }
      open = Int32Array.from(left.flat());
      depth = depth < MAX_LIST_LENGTH ? deepest(depth * DEEPER) : Infinity;
    }
    yield lists;
  }
}
