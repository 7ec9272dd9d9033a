// Finds the cheapest program for a pattern, by branch and bound over its tree decompositions. Each part that is left
// when some vertices are fixed reaches the next vertex in one of two ways: pulled, as a sum at each of that vertex's
// candidates, or pushed, as a gather that finds the candidates itself. Costs are in entries read, on a graph whose rows
// all have the mean degree of a neighbour.
import { areAdjacent } from '../pattern/constraints.ts';
import type { Problem } from '../planner/problem.ts';
import type { Program, Vector } from './program.ts';

const MOST_LOOPS = 4;
/** Of going once round a loop, and of adding one entry to a gather. */
const TURN_COST = 25;
const PUSH_COST = 1.5;
/** What is left of a list after one more intersection. */
const OVERLAP = 0.2;
const LEAST_SIZE = 2;

/** A fixed vertex, with how often it moves in all. */
interface Loop {
  vertex: number;
  turns: number;
}

interface Costed {
  vector: Vector;
  /** Of one list; a sum has none. */
  size: number;
  cost: number;
  /** How many loops must be open to compute it. */
  depth: number;
}

const bit = (vertex: number): number => 1 << vertex;
const turnsOf = (loops: Loop[], depth = loops.length): number => loops[depth - 1]?.turns ?? 1;

class Chooser {
  readonly #problem: Problem;
  readonly #vertices: number[];
  readonly #neighbours: number[];
  readonly #degree: number;
  /** As many vertices of that degree as have the graph's edges. */
  readonly #roots: number;
  readonly #longestList: number;
  readonly #twins = new Map<number, boolean>();

  constructor(problem: Problem) {
    const { constraints, facts } = problem;
    this.#problem = problem;
    this.#vertices = [...constraints.labels.keys()];
    this.#neighbours = this.#vertices.map((a) =>
      this.#vertices.reduce((mask, b) => mask | (areAdjacent(constraints, a, b) ? bit(b) : 0), 0),
    );
    this.#degree = Math.max(this.#degreeSum(undefined, 2) / Math.max(facts.entries, 1), 1);
    this.#roots = facts.entries / this.#degree;
    this.#longestList = this.#degreeSum(undefined, 0) / 3;
  }

  program(root: number, budget: number): { program: Program; cost: number } | undefined {
    const sums: Vector[] = [];
    let cost = TURN_COST * this.#longestList;
    for (const part of this.#parts(bit(this.#vertices.length) - 1 - bit(root))) {
      const sum = this.#pull(root, part, [], this.#roots * this.#labelShare(root), budget - cost);
      if (!sum) return undefined;
      sums.push(sum.vector);
      cost += sum.cost;
    }
    return { program: { ...this.#range(root), sums }, cost };
  }

  #degreeSum(label: string | undefined, power: number): number {
    return this.#problem.facts
      .degreeClasses(label)
      .reduce((sum, one) => sum + one.count * one.degree ** power, 0);
  }

  #labelShare(vertex: number): number {
    const label = this.#problem.constraints.labels[vertex];
    return label === undefined ? 1 : this.#degreeSum(label, 1) / Math.max(this.#problem.facts.entries, 1);
  }

  #range(vertex: number): { low: number; high: number } {
    return this.#problem.facts.range(this.#problem.constraints.labels[vertex], 0);
  }

  #members(set: number): number[] {
    return this.#vertices.filter((vertex) => set & bit(vertex));
  }

  #around(set: number): number {
    return this.#neighbours.reduce((mask, own, vertex) => (set & bit(vertex) ? mask | own : mask), 0);
  }

  /** The connected parts of a set. */
  #parts(set: number): number[] {
    if (set === 0) return [];
    let part = set & -set;
    for (let last = 0; last !== part; part |= this.#around(part) & set) last = part;
    return [part, ...this.#parts(set & ~part)];
  }

  /** Whether a symmetry swaps two parts and moves nothing else, so that one computation serves both. */
  #areTwins(first: number, second: number): boolean {
    const both = first | second;
    if (!this.#twins.has(both)) {
      const isAlike = (this.#around(first) & ~first) === (this.#around(second) & ~second);
      const orbits = isAlike ? this.#problem.symmetry.orbits(this.#members(~both)) : [];
      const touches = (orbit: number[], part: number): boolean => orbit.some((vertex) => part & bit(vertex));
      this.#twins.set(
        both,
        orbits.some((orbit) => touches(orbit, first) && touches(orbit, second)),
      );
    }
    return this.#twins.get(both)!;
  }

  /** The loops up to the innermost one over a vertex of the set. */
  #upTo(loops: Loop[], set: number): Loop[] {
    return loops.slice(0, loops.findLastIndex(({ vertex }) => set & bit(vertex)) + 1);
  }

  #pull(target: number, part: number, loops: Loop[], lookups: number, budget: number): Costed | undefined {
    const turns = Math.min(lookups, loops.length === 0 ? this.#roots : turnsOf(loops) * this.#longestList);
    const inner = [...loops, { vertex: target, turns }];
    const own = turns * TURN_COST;
    let best: Costed | undefined;
    for (const next of inner.length > MOST_LOOPS ? [] : this.#members(part)) {
      const body = this.#vector(next, part - bit(next), inner, -1, (best?.cost ?? budget) - own);
      if (!body) continue;
      const vector: Vector = { kind: 'sum', vertex: target, parts: [body.vector] };
      best = { vector, size: Infinity, cost: own + body.cost, depth: loops.length };
    }
    return best;
  }

  #push(target: number, part: number, loops: Loop[], budget: number): Costed | undefined {
    let best: Costed | undefined;
    for (const through of loops.length === 0 || loops.length >= MOST_LOOPS ? [] : this.#members(part)) {
      const rest = part - bit(through);
      const near = this.#parts(rest).reduce(
        (set, one) => (one & this.#neighbours[target]! ? set | one : set),
        0,
      );
      const most = best?.cost ?? budget;
      const source = this.#vector(through, rest - near, loops, -1, most);
      if (!source) continue;
      const turns = turnsOf(loops) * source.size;
      const spent = source.cost + turns * TURN_COST;
      // The target's own links to the fixed vertices that the part reads anyway keep the gather short.
      const inner = [...loops, { vertex: through, turns }];
      const body = this.#vector(target, near, inner, this.#around(part) | bit(through), most - spent);
      const cost = body ? spent + body.cost + turns * body.size * PUSH_COST : Infinity;
      if (!body || cost >= most) continue;
      const vector: Vector = { kind: 'gather', vertex: through, parts: [source.vector, body.vector] };
      best = {
        vector,
        size: Math.min(source.size * body.size, this.#longestList),
        cost,
        depth: loops.length,
      };
    }
    return best;
  }

  /**
   * At each place of `target`, the ways to place the `free` vertices. Of its links to fixed vertices it keeps those in
   * `linked`. Undefined when that costs more than the budget, or cannot be listed.
   */
  #vector(target: number, free: number, loops: Loop[], linked: number, budget: number): Costed | undefined {
    if (budget <= 0) return undefined;
    const rows = linked & this.#neighbours[target]!;
    const parts = this.#parts(free);
    const open = this.#upTo(loops, rows | this.#around(free));
    const [skipped, last] = [open.at(-2), open.at(-1)];
    // What lies within the last vertex's row, and does not depend on the loop before it, need not be found again.
    if (skipped && last && rows & bit(last.vertex)) {
      const touches = (part: number, { vertex }: Loop): boolean => (this.#around(part) & bit(vertex)) !== 0;
      const within = parts.filter((part) => touches(part, last) && !touches(part, skipped));
      const ownRows = rows & ~bit(skipped.vertex);
      const outer = this.#upTo(
        open.slice(0, -2),
        within.reduce((set, part) => set | this.#around(part), ownRows),
      );
      const isNear = this.#neighbours[last.vertex]! & bit(outer.at(-1)?.vertex ?? 0);
      const turns =
        outer.length === 0 ? this.#roots : turnsOf(outer) * (isNear ? this.#degree : this.#longestList);
      const isWork = within.length > 0 || outer.some(({ vertex }) => ownRows & bit(vertex));
      if (isWork && 2 * turns < last.turns) {
        const inner = [...outer, { ...last, turns }];
        const found = this.#combine(target, this.#rows(target, inner, ownRows), within, inner, budget);
        if (!found) return undefined;
        const vector: Vector = { kind: 'kept', vertex: last.vertex, parts: [found.vector] };
        const lists = [...this.#rows(target, open, rows - ownRows), { ...found, vector, depth: open.length }];
        return this.#combine(
          target,
          lists,
          parts.filter((part) => !within.includes(part)),
          open,
          budget,
        );
      }
    }
    return this.#combine(target, this.#rows(target, open, rows), parts, open, budget);
  }

  #rows(target: number, loops: Loop[], linked: number): Costed[] {
    const { constraints, facts } = this.#problem;
    return loops.flatMap(({ vertex }, at) =>
      (linked & bit(vertex) ? constraints.links[vertex]![target]! : []).map((link): Costed => {
        const vector: Vector = { kind: 'row', vertex, relation: facts.relation(link) };
        return { vector, size: this.#degree * facts.share(link), cost: 0, depth: at + 1 };
      }),
    );
  }

  #product(loops: Loop[], first: Costed, second: Costed): Costed {
    const depth = Math.max(first.depth, second.depth);
    const listed = second.size < Infinity;
    const [least, most] = [Math.min(first.size, second.size), Math.max(first.size, second.size)];
    const read = listed && second.vector.kind !== 'gather' ? Math.min(second.size, 8 * first.size) : least;
    return {
      vector: { kind: 'product', parts: [first.vector, second.vector] },
      size: listed && most <= this.#degree ? Math.max(least * OVERLAP, Math.min(least, LEAST_SIZE)) : least,
      cost: first.cost + second.cost + turnsOf(loops, depth) * (read + TURN_COST),
      depth,
    };
  }

  #combine(
    target: number,
    given: Costed[],
    parts: number[],
    loops: Loop[],
    budget: number,
  ): Costed | undefined {
    const lists = [...given];
    const sums: Costed[] = [];
    const done = new Map<number, Costed>();
    const intersection = (): Costed | undefined =>
      lists.length === 0
        ? undefined
        : lists
            .toSorted((a, b) => a.depth - b.depth)
            .reduce((first, second) => this.#product(loops, first, second));
    const loopsOf = (part: number): Loop[] => this.#upTo(loops, this.#around(part));
    // The part that is fixed the most tightly has the fewest candidates to offer.
    for (const part of parts.toSorted((a, b) => loopsOf(b).length - loopsOf(a).length)) {
      const twin = [...done].find(([other]) => this.#areTwins(other, part))?.[1];
      if (twin) {
        (twin.vector.kind === 'sum' ? sums : lists).push({ ...twin, cost: 0 });
        continue;
      }
      const known = intersection();
      const left = sums.reduce((rest, { cost }) => rest - cost, budget - (known?.cost ?? 0));
      const pushed = this.#push(target, part, loopsOf(part), left);
      const lookups = turnsOf(loops) * (known?.size ?? 0) * this.#labelShare(target);
      const pulled = known && this.#pull(target, part, loopsOf(part), lookups, pushed?.cost ?? left);
      if (pulled) sums.push(pulled);
      else if (pushed) lists.push(pushed);
      else return undefined;
      done.set(part, (pulled ?? pushed)!);
    }
    let all = intersection();
    if (!all) return undefined;
    if (this.#problem.constraints.labels[target] !== undefined) {
      const range: Costed = {
        vector: { kind: 'range', ...this.#range(target) },
        size: Infinity,
        cost: 0,
        depth: 0,
      };
      all = { ...this.#product(loops, all, range), size: all.size * this.#labelShare(target) };
    }
    for (const sum of sums.toSorted((a, b) => a.depth - b.depth)) all = this.#product(loops, all, sum);
    return all.cost < budget ? all : undefined;
  }
}

/** For a connected pattern with no absent links. Undefined if every program would cost more than the budget. */
export function chooseProgram(
  problem: Problem,
  budget: number,
  root?: number,
): { program: Program; cost: number } | undefined {
  const chooser = new Chooser(problem);
  let best: { program: Program; cost: number } | undefined;
  for (const [first] of root === undefined ? problem.symmetry.orbits() : [[root]])
    best = chooser.program(first!, best?.cost ?? budget) ?? best;
  return best;
}
