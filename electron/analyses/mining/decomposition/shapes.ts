// The patterns that a decomposition sums over, and the ways to make one from another.
import { linksKey, normalise, type Constraints, type Link } from '../pattern/constraints.ts';
import { Symmetry } from '../pattern/symmetry.ts';

/** A pattern, and if it is counted at each vertex, the one of its own that stands there. */
export interface Rooted {
  constraints: Constraints;
  root: number | undefined;
  /** In each pair, the first must land on a lower number than the second. Such a pattern has no absent links. */
  orders: [number, number][];
}

export type Tally = Map<string, Rooted & { coefficient: bigint }>;

/** Constraints that have the symmetries which keep the root and the orders. An order stands as an absent arc. */
export function marked({ constraints: { labels, links }, root, orders }: Rooted): Constraints {
  const copy = links.map((row) => [...row]);
  for (const [low, high] of orders) {
    copy[low]![high] = [...links[low]![high]!, { direction: 'out', absent: true }];
    copy[high]![low] = [...links[high]![low]!, { direction: 'in', absent: true }];
  }
  return { labels: labels.map((label, vertex) => JSON.stringify([label, vertex === root])), links: copy };
}

function keyOf(pattern: Rooted): string {
  const { labels, links } = marked(pattern);
  const order = new Symmetry({ labels, links }).canonicalOrder();
  return order.map((a) => labels[a]! + order.map((b) => linksKey(links[a]![b]!)).join(';')).join('\n');
}

export function add(tally: Tally, pattern: Rooted, coefficient: bigint, key = keyOf(pattern)): void {
  if (!tally.has(key)) tally.set(key, { ...pattern, coefficient: 0n });
  tally.get(key)!.coefficient += coefficient;
}

/** The graph has no self-loops, so adjacent vertices never land together. */
export function mayMerge({ constraints: { labels, links }, orders }: Rooted, a: number, b: number): boolean {
  return (
    links[a]![b]!.length === 0 &&
    (labels[a] ?? labels[b]) === (labels[b] ?? labels[a]) &&
    !orders.some((pair) => pair.includes(a) && pair.includes(b))
  );
}

/** The pattern with each block of vertices made one. */
export function merged({ constraints: { labels, links }, root, orders }: Rooted, blocks: number[][]): Rooted {
  const blockOf = (vertex: number): number => blocks.findIndex((block) => block.includes(vertex));
  const between = (from: number[], to: number[]): Link[] =>
    normalise(
      from.flatMap((a) => to.flatMap((b) => links[a]![b]!)),
      false,
    );
  const pairs = orders.map(([low, high]): [number, number] => [blockOf(low), blockOf(high)]);
  return {
    constraints: {
      labels: blocks.map((block) => block.map((one) => labels[one]).find((label) => label !== undefined)),
      links: blocks.map((from) => blocks.map((to) => between(from, to))),
    },
    root: root === undefined ? undefined : blockOf(root),
    orders: [...new Map(pairs.map((pair) => [pair.join(), pair])).values()],
  };
}
