import type { PlanSet, Probe, Selection } from '../../../common/backend/plan.ts';
import type { Link } from '../pattern/constraints.ts';
import type { Prefix, Problem } from './problem.ts';
import type { Demand } from './tail.ts';

interface Node {
  parent: Node | undefined;
  level: number;
  probes: Probe[];
  /** How many matched vertices it lies next to. */
  sources: number;
  /** The loosest of its users' bounds. */
  low: number;
  high: number;
  follows: number[];
  least: number;
}

/** A use of the sets, which has its own bounds and may add probes of the last level. */
export type Use = Pick<Node, 'parent' | 'probes' | 'low' | 'high' | 'follows'>;

/** An absent edge is applied at once only this near to the level that needs it: earlier, it seldom repays a copy. */
const EARLY_SUBTRACTION_LEVELS = 4;

export function probeOf({ facts }: Problem, { level, link }: { level: number; link: Link }): Probe {
  return { relation: facts.relation(link), level, absent: link.absent };
}

/** Splits demands into sets that are built as early as they can be, and once for all who need them. */
export class SharedSets {
  readonly #problem: Problem;
  readonly #prefix: Prefix;
  readonly #stepwise: boolean;
  readonly #nodes = new Map<string, Node>();
  readonly #used = new Set<Node>();

  /** Unless `stepwise`, each demand gets a single set. */
  constructor(problem: Problem, prefix: Prefix, stepwise: boolean) {
    this.#problem = problem;
    this.#prefix = prefix;
    this.#stepwise = stepwise;
  }

  /**
   * Gives up on the vertex of a level unless it has enough neighbours of the kind that it needs most of. The set
   * is a whole row, so it costs no copy, and it is checked before any that is used later.
   */
  requireDegree(level: number): void {
    const { constraints, facts } = this.#problem;
    const relations = constraints.links[this.#prefix.order[level]!]!.flatMap(([link]) =>
      link?.absent === false ? facts.relation(link) : [],
    );
    const uses = relations.map((relation) => relations.filter((other) => other === relation).length);
    const least = Math.max(...uses);
    if (least < 2) return;
    const probes = [{ relation: relations[uses.indexOf(least)]!, level, absent: false }];
    const range = facts.range(undefined, 0);
    this.#used.add({ parent: undefined, level, probes, sources: 1, ...range, follows: [], least });
  }

  /** Sets take in the links of the levels before `end`. `members` is how many pattern vertices make this demand. */
  use({ label, links, follows }: Demand, end: number, leastDegree: number, members: number): Use {
    const range = this.#problem.facts.range(label, leastDegree);
    const probes = links.map((entry) => probeOf(this.#problem, entry));
    const presentFirst = (some: Probe[]): Probe[] =>
      some.toSorted((a, b) => Number(a.absent) - Number(b.absent));
    const stop = probes.filter(({ level }) => level < end).length;
    let parent: Node | undefined;
    let taken = 0;
    for (let count = 1; count <= stop; count++) {
      const { level } = probes[count - 1]!;
      const sources = new Set(probes.slice(0, count).flatMap((probe) => (probe.absent ? [] : probe.level)));
      const worthwhile = this.#stepwise && (sources.has(level) || end - level <= EARLY_SUBTRACTION_LEVELS);
      if (sources.size === 0 || probes[count]?.level === level || (count < stop && !worthwhile)) continue;
      const key = JSON.stringify([label, probes.slice(0, count)]);
      const own = presentFirst(probes.slice(taken, count));
      parent = this.#nodes.get(key) ?? {
        parent,
        level,
        probes: own,
        sources: sources.size,
        ...range,
        follows,
        least: 0,
      };
      this.#nodes.set(key, parent);
      taken = count;
    }
    for (let node = parent; node; node = node.parent) {
      const { level } = node;
      node.low = Math.min(node.low, range.low);
      node.follows = node.follows.filter((leader) => leader <= level && follows.includes(leader));
      node.least += members;
      this.#used.add(node);
    }
    return { parent, probes: presentFirst(probes.slice(taken)), ...range, follows };
  }

  /** Call after the last `use`. */
  finish(): { sets: PlanSet[]; selectionOf(use: Use): Selection } {
    const { order, follows: allFollows, descending } = this.#prefix;
    const [greatest, second] = this.#problem.facts.topDegrees;
    const nodes = [...this.#used].sort((a, b) => a.level - b.level);
    const selectionOf = ({ parent, probes, low, high, follows }: Use): Selection => {
      const tightest = follows.filter(
        (level) => !follows.some((other) => allFollows[order[other]!]!.includes(level)),
      );
      const [above, below] = descending ? [[], tightest] : [tightest, []];
      return { parent: parent && nodes.indexOf(parent), probes, low, high, above, below };
    };
    const sets = nodes.map((node) => {
      const { level, least, low, high, sources } = node;
      const copied = node.parent !== undefined || node.probes.length > 1;
      const capacity = copied ? Math.min(high - low, sources > 1 ? second : greatest) : 0;
      return { ...selectionOf(node), level, least, capacity };
    });
    return { sets, selectionOf };
  }
}
