// Models score in their own units, and many give larger scores to a user with more items. A model's scale is how far
// the head of a user's list stands above its tail, fitted over a sample of users as a power of their number of items.
// It reads no held-out row, and costs nothing when a list is asked for.
import type { Session } from '../../analysis.ts';
import { placeEdges } from '../../place.ts';
import { evenSample } from '../evaluate/ranking-test.ts';
import type { Scorer, SeenItems } from '../model.ts';
import { countingTo } from '../small-matrix.ts';
import type { RatingsSplit } from '../split/views.ts';
import { UNSCALED, type Scale } from './recipe.ts';
import { wholeLists } from './top-lists.ts';

const SAMPLED_USERS = 256;
const HEAD = 10;
const DEPTH = 100;

/** What the lists of a model that was trained on the split leave out. */
export function seenItems(
  session: Session,
  { key, seen: { train } }: RatingsSplit,
  includeSeen: unknown,
): SeenItems | undefined {
  const onDevice: SeenItems['onDevice'] = () =>
    session.resident('seen items', key, async (scope) =>
      scope.own(await placeEdges(session, { ...train, values: undefined })),
    );
  return includeSeen ? undefined : { matrix: train, onDevice };
}

export async function measureScale(
  session: Session,
  split: RatingsSplit,
  includeSeen: unknown,
  scorer: Scorer,
): Promise<Scale> {
  const counts = split.profile.userCounts.read();
  const users = evenSample(
    countingTo(counts.length).filter((user) => counts[user]),
    SAMPLED_USERS,
  );
  const filter = {
    allowed: new Uint8Array(split.profile.itemCounts.read().map(Math.sign)),
    skip: seenItems(session, split, includeSeen),
  };
  const { items, scores } = await wholeLists(scorer.topK(users, DEPTH, filter), users.length * DEPTH);
  const scoreAt = (at: number): number => (items[at]! < 0 ? 0 : scores[at]!);
  const points = Array.from(users, (user, row) => {
    let head = 0;
    for (let at = 0; at < HEAD; at++) head += scoreAt(row * DEPTH + at) / HEAD;
    return { x: Math.log(counts[user]!), spread: head - scoreAt((row + 1) * DEPTH - 1) };
  }).filter(({ spread }) => spread > 0);
  if (points.length === 0) return UNSCALED;

  const meanOf = (term: (point: (typeof points)[number]) => number): number =>
    points.reduce((sum, point) => sum + term(point), 0) / points.length;
  const middle = meanOf(({ x }) => x);
  const slope =
    meanOf(({ x, spread }) => (x - middle) * Math.log(spread)) / meanOf(({ x }) => (x - middle) ** 2);
  const exponent = Math.min(Math.max(slope || 0, 0), 1);
  return { unit: meanOf(({ x, spread }) => spread / Math.exp(exponent * x)), exponent };
}
