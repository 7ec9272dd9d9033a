// Vertices of the tail constrain one another only by being distinct, so their placements can be counted from the
// sizes of their candidate pools, by inclusion-exclusion:
//   N(A1 … An) = |An| N(A1 … An−1) − Σ N(A1 … Ai ∩ An … An−1)
// A pool that lies within An gives back N(A1 … An−1), and one with another label gives nothing, so twins come
// out as a falling factorial and different labels as a plain product.
import { planLimits, type PlanTerm } from '../../../common/backend/plan.ts';
import { linksKey, type Link } from '../pattern/constraints.ts';
import { MAX_LABELLED_VERTICES } from '../pattern/pattern.ts';
import type { Prefix, Problem } from './problem.ts';

/** All that is asked of a vertex by the levels before it. */
export interface Demand {
  label: string | undefined;
  /** As seen from the vertex of `level`, in order of level. */
  links: { level: number; link: Link }[];
  follows: number[];
}

export interface Tail {
  /** `members` counts the tail's vertices that must be in the pool. */
  pools: (Demand & { members: number })[];
  terms: PlanTerm[];
}

/** A tail that takes more steps than this to expand would have too many terms. */
const MOST_EXPANSIONS = 300;

export function demandOn({ constraints }: Problem, prefix: Prefix, vertex: number): Demand {
  const position = prefix.order.indexOf(vertex);
  const earlier = position < 0 ? prefix.order : prefix.order.slice(0, position);
  return {
    label: constraints.labels[vertex],
    links: earlier.flatMap((other, level) =>
      constraints.links[other]![vertex]!.map((link) => ({ level, link })),
    ),
    follows: prefix.follows[vertex]!,
  };
}

/** Gives each distinct demand a number. */
class Pools {
  readonly demands: Demand[] = [];
  readonly #numbers = new Map<string, number>();
  readonly #intersections: number[][] = [];

  numberOf({ label, links, follows }: Demand): number {
    const byKey = new Map(links.map((entry) => [`${entry.level} ${linksKey([entry.link])}`, entry]));
    const levels = [...new Set(follows)].sort((a, b) => a - b);
    const key = JSON.stringify([label, [...byKey.keys()].sort(), levels]);
    if (!this.#numbers.has(key)) {
      this.#numbers.set(key, this.demands.length);
      this.demands.push({
        label,
        links: [...byKey.values()].sort((a, b) => a.level - b.level),
        follows: levels,
      });
    }
    return this.#numbers.get(key)!;
  }

  /** Undefined when they can share no vertex. */
  intersect(first: number, second: number): number | undefined {
    const [a, b] = [this.demands[first]!, this.demands[second]!];
    const label = a.label ?? b.label;
    if ((b.label ?? label) !== label) return undefined;
    return ((this.#intersections[first] ??= [])[second] ??= this.numberOf({
      label,
      links: [...a.links, ...b.links],
      follows: [...a.follows, ...b.follows],
    }));
  }

  strictness(pool: number): number {
    const { label, links, follows } = this.demands[pool]!;
    return links.length + follows.length + Number(label !== undefined);
  }
}

function collect(terms: PlanTerm[]): PlanTerm[] {
  const alike = new Map<string, PlanTerm>();
  for (const term of terms) {
    const factors = term.factors.toSorted((a, b) => a.pool - b.pool || a.less - b.less);
    const key = factors.map(({ pool, less }) => pool * MAX_LABELLED_VERTICES + less).join();
    alike.set(key, { coefficient: term.coefficient + (alike.get(key)?.coefficient ?? 0), factors });
  }
  return [...alike.values()].filter(({ coefficient }) => coefficient !== 0);
}

function expand(pools: Pools, start: number[]): PlanTerm[] | undefined {
  const known = new Map<string, PlanTerm[] | undefined>([['', [{ coefficient: 1, factors: [] }]]]);

  function ways(given: number[]): PlanTerm[] | undefined {
    const sorted = given.toSorted((a, b) => pools.strictness(a) - pools.strictness(b) || a - b);
    const key = sorted.join();
    if (!known.has(key) && known.size < MOST_EXPANSIONS)
      known.set(key, waysWithWidest(sorted[0]!, sorted.slice(1)));
    return known.get(key);
  }

  function waysWithWidest(pool: number, rest: number[]): PlanTerm[] | undefined {
    const shared = rest.map((other) => pools.intersect(pool, other));
    const factor = { pool, less: shared.filter((both, at) => both === rest[at]).length };
    const terms = ways(rest)?.map((term) => ({ ...term, factors: [...term.factors, factor] }));
    if (!terms) return undefined;
    for (const [at, both] of shared.entries()) {
      if (both === undefined || both === rest[at] || rest[at] === rest[at - 1]) continue;
      const clashes = ways(rest.with(at, both));
      if (!clashes) return undefined;
      // Twins come together, and clash alike.
      const times = rest.lastIndexOf(rest[at]!) - at + 1;
      terms.push(...clashes.map((term) => ({ ...term, coefficient: -times * term.coefficient })));
    }
    const collected = collect(terms);
    const small = collected.every(({ coefficient }) => Math.abs(coefficient) <= planLimits.coefficient);
    return small && collected.length <= planLimits.terms ? collected : undefined;
  }

  return ways(start);
}

/** Undefined unless the vertices outside the prefix can be counted in one step. */
export function tailOf(problem: Problem, prefix: Prefix): Tail | undefined {
  const { links } = problem.constraints;
  const rest = [...links.keys()].filter((vertex) => !prefix.order.includes(vertex));
  if (rest.some((a) => rest.some((b) => links[a]![b]!.length > 0))) return undefined;
  const pools = new Pools();
  const own = rest.map((vertex) => pools.numberOf(demandOn(problem, prefix, vertex)));
  const terms = expand(pools, own);
  if (!terms) return undefined;
  const used = [...new Set(terms.flatMap(({ factors }) => factors.map(({ pool }) => pool)))].sort(
    (a, b) => a - b,
  );
  if (used.length > planLimits.pools) return undefined;
  return {
    pools: used.map((pool) => ({
      ...pools.demands[pool]!,
      members: own.filter((other) => other === pool).length,
    })),
    terms: terms.map(({ coefficient, factors }) => ({
      coefficient,
      factors: factors.map(({ pool, less }) => ({ pool: used.indexOf(pool), less })),
    })),
  };
}
