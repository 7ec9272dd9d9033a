// A plan is plain data, which any backend can run. It matches one pattern vertex at each level, and then counts
// the ways to place the rest, its tail, without visiting them. It runs on a graph whose row
// `relation × vertices + v` lists the neighbours of v in that relation.

/** The most that a backend must hold: see native/core/search/plan.h. */
export const planLimits = { sets: 128, pools: 32, terms: 64, coefficient: 2 ** 31 - 1 } as const;

/** Keeps the neighbours of the vertex matched at `level`, or if `absent`, all but them. */
export interface Probe {
  relation: number;
  level: number;
  absent: boolean;
}

/** The vertices that pass every test here. */
export interface Selection {
  /** A set that they are in, whose own range must hold this one's. Without it, the first probe is not `absent`. */
  parent?: number;
  probes: Probe[];
  /** From `low` up to `high`. */
  low: number;
  high: number;
  /** Levels whose vertices they are greater than, and less than. */
  above: number[];
  below: number[];
}

/** A selection that is built once its `level` is matched, and shared by all that lies under it. */
export interface PlanSet extends Selection {
  level: number;
  /** With fewer vertices than this, there is no match. */
  least: number;
  /** The most that it can hold; 0 when it is only a stretch of one row. */
  capacity: number;
}

/** A level's candidates. It has no probes of its own. */
export interface PlanLevel extends Selection {
  /** Earlier levels whose vertices may be among the candidates, and must be passed over. */
  distinct: number[];
}

/** Vertices that part of the tail can take. Only their number is found. */
export interface PlanPool extends Selection {
  /** Matched vertices to leave out of that number: each is in the pool if it is in range and passes these probes. */
  exclusions: { level: number; probes: Probe[] }[];
  least: number;
}

/** The coefficient times each pool's size less a constant, or times 0 where that is negative. */
export interface PlanTerm {
  coefficient: number;
  factors: { pool: number; less: number }[];
}

export interface Plan {
  levels: PlanLevel[];
  /** In order of level. The last level has none. */
  sets: PlanSet[];
  pools: PlanPool[];
  /** Their sum is the number of ways to place the tail. */
  terms: PlanTerm[];
}
