// Picks the matching order by a beam search on estimated cost. Symmetries are broken along the way: each vertex
// must come first among those that it could still be swapped with, given the vertices before it.
import { areAdjacent } from '../pattern/constraints.ts';
import { MAX_PLAIN_VERTICES } from '../pattern/pattern.ts';
import { expectedMatches, levelCost, tailCost } from './cost.ts';
import type { Prefix, Problem } from './problem.ts';
import { tailOf, type Tail } from './tail.ts';

export interface PlanRequest {
  /** `list` visits every vertex. */
  purpose: 'count' | 'list';
  /** The pattern vertex to match first. Only the symmetries that leave it in place are broken. */
  root?: number;
}

export interface Ordering extends Prefix {
  tail: Tail;
  /** In steps of the search. */
  cost: number;
  /** Of all its levels. */
  matches: number;
}

interface Draft extends Prefix {
  /** Of the levels before the last. */
  cost: number;
  matches: number;
}

const WIDE_BEAM = 48;
const NARROW_BEAM = 4;

/** A vertex whose neighbours are all matched waits for the tail, unless only such vertices are left. */
function nextVertices({ constraints }: Problem, order: number[]): number[] {
  const rest = [...constraints.labels.keys()].filter((vertex) => !order.includes(vertex));
  if (order.length === 0) return rest;
  const touching = (among: number[]) => (vertex: number) =>
    among.some((other) => areAdjacent(constraints, other, vertex));
  const reached = rest.filter(touching(order));
  const needed = reached.filter(touching(rest));
  return needed.length > 0 ? needed : reached;
}

export function chooseOrder(problem: Problem, request: PlanRequest): Ordering {
  const { constraints, symmetry } = problem;
  const size = constraints.labels.length;
  const width = size <= MAX_PLAIN_VERTICES ? WIDE_BEAM : NARROW_BEAM;
  const knownOrbits = new Map<number, number[][]>();

  function orbitsAfter(order: number[]): number[][] {
    const key = order.reduce((mask, vertex) => mask | (1 << vertex), 0);
    if (!knownOrbits.has(key)) knownOrbits.set(key, symmetry.orbits(order));
    return knownOrbits.get(key)!;
  }

  function extend(draft: Draft): Draft[] {
    const { order, descending } = draft;
    const pinned = order.length === 0 ? request.root : undefined;
    const cost = order.length === 0 ? 0 : draft.cost + draft.matches * levelCost(problem, draft);
    const next = nextVertices(problem, order);
    const orbits =
      pinned === undefined ? orbitsAfter(order).filter(([first]) => next.includes(first!)) : [[pinned]];
    return orbits.map((orbit) => {
      const vertex = orbit[0]!;
      const follows = draft.follows.map((levels, other) =>
        other !== vertex && orbit.includes(other) ? [...levels, order.length] : levels,
      );
      const prefix = { order: [...order, vertex], follows, descending };
      return { ...prefix, cost, matches: expectedMatches(problem, prefix) };
    });
  }

  function search(descending: boolean): Ordering {
    let best: Ordering | undefined;
    const follows = constraints.labels.map((): number[] => []);
    for (let beam: Draft[] = [{ order: [], follows, descending, cost: 0, matches: 1 }]; beam.length > 0;) {
      const drafts = beam.flatMap(extend).sort((a, b) => a.cost + a.matches - (b.cost + b.matches));
      beam = drafts.slice(0, width).filter((draft) => {
        if (best && draft.cost + draft.matches >= best.cost) return false;
        const mayEnd = request.purpose !== 'list' || draft.order.length === size;
        const tail = mayEnd ? tailOf(problem, draft) : undefined;
        if (!tail) return true;
        const cost = draft.cost + draft.matches * tailCost(problem, tail, draft.order.length - 1);
        if (!best || cost < best.cost) best = { ...draft, tail, cost };
        return false;
      });
    }
    return best!;
  }

  const rising = search(false);
  if (rising.follows.every((levels) => levels.length === 0)) return rising;
  const falling = search(true);
  return falling.cost < rising.cost ? falling : rising;
}
