import { planLimits, type Plan, type PlanPool } from '../../../common/backend/plan.ts';
import { implies } from '../pattern/constraints.ts';
import { chooseOrder, type Ordering, type PlanRequest } from './order.ts';
import { degreeIn, type Problem } from './problem.ts';
import { probeOf, SharedSets } from './shared-sets.ts';
import { demandOn, type Demand } from './tail.ts';

export interface Planned {
  plan: Plan;
  /** The pattern vertex of each level. */
  order: number[];
  /** The plan counts each subgraph this many times, since the tail's symmetries are not broken. */
  repeats: bigint;
  /** In steps of the search, and in matches of all its levels. Both can be far off on a clustered graph. */
  expected: Pick<Ordering, 'cost' | 'matches' | 'tail'>;
}

/** The levels before `end` whose vertices may meet a demand, each with the links that the pattern leaves open. */
function clashes(problem: Problem, { order }: Ordering, demand: Demand, end: number): PlanPool['exclusions'] {
  const { labels, links } = problem.constraints;
  return order.slice(0, end).flatMap((vertex, level) => {
    const label = labels[vertex] ?? demand.label;
    if (label !== (demand.label ?? label) || demand.follows.includes(level)) return [];
    const open: Demand['links'] = [];
    for (const entry of demand.links) {
      const { link } = entry;
      // No vertex is its own neighbour.
      const known =
        entry.level === level
          ? [{ direction: 'either', absent: true } as const]
          : links[order[entry.level]!]![vertex]!;
      if (known.some((fact) => implies(fact, { ...link, absent: !link.absent }))) return [];
      if (!known.some((fact) => implies(fact, link))) open.push(entry);
    }
    return { level, probes: open.map((entry) => probeOf(problem, entry)) };
  });
}

function build(problem: Problem, ordering: Ordering, stepwise: boolean): Plan {
  const { order, tail } = ordering;
  const shared = new SharedSets(problem, ordering, stepwise);
  // Vertices are in order of degree only within a label, so no range keeps leaves from standing for a wildcard.
  const { labels } = problem.constraints;
  if (labels.some((label) => label !== undefined)) {
    for (const [level, vertex] of order.slice(0, -1).entries())
      if (labels[vertex] === undefined) shared.requireDegree(level);
  }
  const levels = order.map((vertex, level) => {
    const demand = demandOn(problem, ordering, vertex);
    return {
      use: shared.use(demand, level, degreeIn(problem.constraints, vertex), 1),
      distinct: clashes(problem, ordering, demand, level).map((clash) => clash.level),
    };
  });
  const pools = tail.pools.map((pool) => ({
    use: shared.use(pool, order.length - 1, 0, pool.members),
    exclusions: clashes(problem, ordering, pool, order.length),
    least: pool.members,
  }));
  const { sets, selectionOf } = shared.finish();
  return {
    levels: levels.map(({ use, ...rest }) => ({ ...selectionOf(use), ...rest })),
    sets,
    pools: pools.map(({ use, ...rest }) => ({ ...selectionOf(use), ...rest })),
    terms: tail.terms,
  };
}

export function makePlan(problem: Problem, request: PlanRequest): Planned {
  const ordering = chooseOrder(problem, request);
  const stepwise = build(problem, ordering, true);
  const plan = stepwise.sets.length <= planLimits.sets ? stepwise : build(problem, ordering, false);
  return {
    plan,
    order: ordering.order,
    repeats: problem.symmetry.order(ordering.order),
    expected: ordering,
  };
}
