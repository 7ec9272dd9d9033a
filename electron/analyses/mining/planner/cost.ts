// Costs in units of one step of the search. Partial matches are estimated on a random graph with the same degrees
// and labels. That would have almost no short cycles, where real graphs have many, so an edge that closes one is
// given a fixed chance instead.
import { areAdjacent } from '../pattern/constraints.ts';
import { degreeIn, type Prefix, type Problem } from './problem.ts';
import type { Tail } from './tail.ts';

const CHANCE_OF_TRIANGLE = 0.2;
const CHANCE_OF_LONGER_CYCLE = 0.03;
const VERTICES_SCANNED_IN_A_STEP = 40;
const COST_OF_TERM = 0.1;

/** Each vertex hangs from its first neighbour in the order. Returns the degrees in that tree, and the edges' odds. */
function spanningTree(
  { constraints, facts }: Problem,
  order: number[],
): { degrees: number[]; chance: number } {
  const degrees = order.map(() => 0);
  let chance = 1;
  order.forEach((vertex, level) => {
    const neighbours = order.slice(0, level).filter((other) => areAdjacent(constraints, other, vertex));
    neighbours.forEach((other, at) => {
      chance *= facts.share(constraints.links[other]![vertex]![0]!);
      if (at > 0) {
        const triangle = neighbours.slice(0, at).some((third) => areAdjacent(constraints, third, other));
        chance *= triangle ? CHANCE_OF_TRIANGLE : CHANCE_OF_LONGER_CYCLE;
        return;
      }
      chance /= Math.max(facts.entries, 1);
      degrees[level]!++;
      degrees[order.indexOf(other)]!++;
    });
  });
  return { degrees, chance };
}

/** About how many times the search matches the whole prefix. */
export function expectedMatches(problem: Problem, { order, follows, descending }: Prefix): number {
  const { constraints, facts } = problem;
  const { degrees, chance } = spanningTree(problem, order);
  const weights = order.map((vertex, level) => {
    const least = degreeIn(constraints, vertex);
    const byDegree = facts
      .degreeClasses(constraints.labels[vertex])
      .map(({ degree, count }) => (degree < least ? 0 : count * degree ** degrees[level]!));
    return descending ? byDegree.reverse() : byDegree;
  });
  // Who follows whom is a forest, so the sum over all degrees that keep the order folds up from its leaves.
  let expected = chance;
  for (let level = order.length - 1; level >= 0; level--) {
    const leader = weights[follows[order[level]!]!.at(-1) ?? -1];
    let later = 0;
    for (let at = weights[level]!.length - 1; at >= 0; at--) {
      const weight = weights[level]![at]!;
      if (leader) leader[at]! *= later + weight / 2;
      later += weight;
    }
    if (!leader) expected *= later;
  }
  return Number.isFinite(expected) ? expected : Number.MAX_VALUE / 1e6;
}

function scanCost({ facts }: Problem): number {
  const squares = facts
    .degreeClasses(undefined)
    .reduce((sum, { degree, count }) => sum + count * degree ** 2, 0);
  return 1 + Math.min(squares / Math.max(facts.entries, 1) / VERTICES_SCANNED_IN_A_STEP, 8);
}

/** Of matching the prefix's last vertex once, with the intersections that it completes. */
export function levelCost(problem: Problem, { order }: Prefix): number {
  const { links } = problem.constraints;
  const shapes = new Set<string>();
  for (const vertex of links.keys()) {
    if (order.includes(vertex) || links[order.at(-1)!]![vertex]!.length === 0) continue;
    const kinds = order.map((other) => links[other]![vertex]![0]?.absent);
    if (kinds.includes(false) && kinds.filter((kind) => kind !== undefined).length > 1)
      shapes.add(kinds.join());
  }
  return 1 + shapes.size * scanCost(problem);
}

/** Of counting the tail once, when the prefix ends at `last`. */
export function tailCost(problem: Problem, { pools, terms }: Tail, last: number): number {
  const scans = pools.filter(({ links }) => links.length > 1 && links.at(-1)!.level === last).length;
  return 1 + pools.length / 2 + scans * scanCost(problem) + terms.length * COST_OF_TERM;
}
