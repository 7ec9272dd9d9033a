import { sumOfLimbs, type MatchingOps, type SearchStep } from '../../../common/backend/matching-ops.ts';
import type { Resource } from '../../../common/backend/handles.ts';
import type { Plan, Probe, Selection } from '../../../common/backend/plan.ts';
import type { Operation } from './addon.ts';

/** Appends records to a table, and returns the range that they take. */
function append(table: number[][], records: number[][]): number[] {
  return [table.length, table.push(...records)];
}

function maskOf(levels: number[]): number {
  return levels.reduce((mask, level) => mask | (1 << level), 0);
}

/** The records of native/core/search/plan.h. */
function flatten(plan: Plan): Int32Array {
  const probes: number[][] = [];
  const exclusions: number[][] = [];
  const factors: number[][] = [];
  const probeRange = (list: Probe[]): number[] =>
    append(
      probes,
      list.map(({ relation, level, absent }) => [relation, level, Number(absent)]),
    );
  const selection = ({ parent = -1, low, high, above, below, ...rest }: Selection): number[] => [
    parent,
    ...probeRange(rest.probes),
    ...[low, high, maskOf(above), maskOf(below)],
  ];
  const setsBefore = (level: number): number => plan.sets.filter((set) => set.level < level).length;

  const levels = plan.levels.map((level, at) => [
    ...selection(level),
    ...[setsBefore(at), setsBefore(at + 1), maskOf(level.distinct)],
  ]);
  const sets = plan.sets.map((set) => [...selection(set), set.least, set.capacity]);
  const pools = plan.pools.map((pool) => {
    const own = pool.exclusions.map((exclusion) => [exclusion.level, ...probeRange(exclusion.probes)]);
    return [...selection(pool), ...append(exclusions, own), pool.least];
  });
  const terms = plan.terms.map((term) => {
    const own = term.factors.map(({ pool, less }) => [pool, less]);
    return [term.coefficient, ...append(factors, own)];
  });
  const tables = [levels, sets, probes, pools, exclusions, terms, factors];
  return Int32Array.from([...tables.map(({ length }) => length), ...tables.flat(2)]);
}

export function matchingOps(operation: Operation): MatchingOps {
  const start = operation<object, Resource>('startSearch');
  const advance = operation<object, Omit<SearchStep, 'count'> & { limbs: BigInt64Array }>('advanceSearch');
  return {
    startSearch: ({ graph, plan }) => start({ graph, plan: flatten(plan) }),
    async advanceSearch(fields) {
      const { limbs, ...step } = await advance(fields);
      return { ...step, count: sumOfLimbs(limbs) };
    },
  };
}
