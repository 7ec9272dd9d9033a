import { CHUNK_LENGTH } from '../../../common/arrays.ts';
import type { Session } from '../../analysis.ts';
import type { Target } from '../matching/target.ts';
import { opposedLink, type Link } from '../pattern/constraints.ts';

const ROWS_AT_ONCE = 4096;

/** For each common label: how many of its vertices have a neighbour with each other one, in this relation. */
function reachOf(
  session: Session,
  { rows, order }: Target,
  relation: number,
  threshold: number,
): Map<number, Map<number, number>> {
  const starts = Array.from(order.labelStarts.read(1), Number);
  const labelOf = new Int32Array(rows.columns).fill(-1);
  const common = [...starts.keys()].filter((label) => starts[label + 1]! - starts[label]! >= threshold);
  for (const label of common) labelOf.fill(label, starts[label], starts[label + 1]);

  const reach = new Map(common.map((label) => [label, new Map<number, number>()]));
  for (const [label, counts] of reach) {
    for (let first = starts[label]!; first < starts[label + 1]!; first += ROWS_AT_ONCE) {
      session.report({ stage: 'Patterns of 1 edge' });
      const count = Math.min(ROWS_AT_ONCE, starts[label + 1]! - first);
      const offsets = Array.from(rows.offsets.read(relation * rows.columns + first, count + 1), Number);
      let [row, previous] = [0, -1];
      for (let entry = offsets[0]!; entry < offsets[count]!;) {
        session.cancel.throwIfCancelled();
        for (const neighbour of rows.indices.read(entry, Math.min(CHUNK_LENGTH, offsets[count]! - entry))) {
          for (; entry === offsets[row + 1]; row++) previous = -1;
          entry++;
          // A row is in order of label, with the unlabelled first.
          const other = labelOf[neighbour]!;
          if (other > previous) counts.set((previous = other), (counts.get(other) ?? 0) + 1);
        }
      }
    }
  }
  return reach;
}

/** The supports of single edges of one kind, as pairs of label codes. Without direction, the lesser is first. */
export function frequentEdges(
  session: Session,
  target: Target,
  link: Link,
  threshold: number,
): { ends: [number, number]; support: number }[] {
  const isEither = link.direction === 'either';
  const forth = reachOf(session, target, target.facts.relation(link), threshold);
  const back = isEither
    ? forth
    : reachOf(session, target, target.facts.relation(opposedLink(link)), threshold);
  return [...forth].flatMap(([a, counts]) =>
    [...counts].flatMap(([b, count]) => {
      const support = Math.min(count, back.get(b)!.get(a)!);
      return (a <= b || !isEither) && support >= threshold
        ? { ends: [a, b] as [number, number], support }
        : [];
    }),
  );
}
