// Finds the cheapest program for a pattern, by branch and bound over its tree decompositions. Each part that is left
// when some vertices are fixed reaches the next vertex in one of two ways: pulled, as a sum at each of that vertex's
// candidates, or pushed, as a gather that finds the candidates itself. Costs are in entries read, on a graph whose rows
// all have the mean degree of a neighbour. An order ties two vertices together as a link does, but only cuts a list.
import { areAdjacent, type Link } from '../pattern/constraints.ts';
import { Symmetry } from '../pattern/symmetry.ts';
import type { GraphFacts } from '../planner/problem.ts';
import { bitsOfCount, type Program, type Vector } from './program.ts';
import { marked, type Rooted } from './shapes.ts';

const MOST_LOOPS = 4;
/** Of going once round a loop, and of adding one entry to a gather. */
const TURN_COST = 12;
const PUSH_COST = 1.5;
/** What is left of a row after one more intersection, and of a list of triangles. */
const OVERLAP = 0.2;
const CLOSE_OVERLAP = 0.4;
const LEAST_SIZE = 2;
/** The places that cost most are also those that a loop comes back to most often. */
const LEAST_REPEATS = 4;
/** What an order leaves of a list, and of the degree of the vertex that it holds down. */
const CUT = 0.5;
const LOW_DEGREE = 0.35;

export interface GraphModel {
  facts: GraphFacts;
  /** The mean triangles on an edge, and on an edge of a triangle. Undefined if their lists are not to be had. */
  triangles?: { onEdge: number; inTriangle: number };
}

export const isBareLink = ([link, other]: Link[]): boolean =>
  !other && link?.direction === 'either' && link.label === undefined;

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
  /** Of a gather: the fixed vertices whose orders it keeps by itself. */
  cuts?: number;
}

const bit = (vertex: number): number => 1 << vertex;
const turnsOf = (loops: Loop[], depth = loops.length): number => loops[depth - 1]?.turns ?? 1;

class Chooser {
  readonly #pattern: Rooted;
  readonly #model: GraphModel;
  readonly #symmetry: Symmetry;
  readonly #vertices: number[];
  /** For each vertex, those with a link to it, those that must be above it, and those with a link or any order. */
  readonly #linked: number[];
  readonly #above: number[];
  readonly #neighbours: number[];
  /** Those whose only link to it has no label or direction. */
  readonly #bare: number[];
  readonly #degree: number;
  /** As many vertices of that degree as have the graph's edges. */
  readonly #roots: number;
  readonly #longestList: number;
  readonly #twins = new Map<number, boolean>();

  constructor(pattern: Rooted, model: GraphModel) {
    const { constraints, orders } = pattern;
    const { facts } = model;
    this.#pattern = pattern;
    this.#model = model;
    this.#symmetry = new Symmetry(marked(pattern));
    this.#vertices = [...constraints.labels.keys()];
    const masks = (holds: (a: number, b: number) => boolean): number[] =>
      this.#vertices.map((a) => this.#vertices.reduce((mask, b) => mask | (holds(a, b) ? bit(b) : 0), 0));
    const isBelow = (a: number, b: number): boolean => orders.some(([low, high]) => low === a && high === b);
    this.#linked = masks((a, b) => areAdjacent(constraints, a, b));
    this.#above = masks(isBelow);
    this.#neighbours = masks((a, b) => areAdjacent(constraints, a, b) || isBelow(a, b) || isBelow(b, a));
    this.#bare = masks((a, b) => model.triangles !== undefined && isBareLink(constraints.links[a]![b]!));
    this.#degree = Math.max(this.#degreeSum(undefined, 2) / Math.max(facts.entries, 1), 1);
    this.#roots = facts.entries / this.#degree;
    this.#longestList = this.#degreeSum(undefined, 0) / 3;
  }

  roots(): number[] {
    const { root } = this.#pattern;
    return root === undefined ? this.#symmetry.orbits().map(([first]) => first!) : [root];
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
    const wide = bitsOfCount(this.#model.facts, this.#vertices.length) >= 64;
    return { program: { ...this.#range(root), sums, wide }, cost };
  }

  #degreeSum(label: string | undefined, power: number): number {
    return this.#model.facts
      .degreeClasses(label)
      .reduce((sum, one) => sum + one.count * one.degree ** power, 0);
  }

  #labelShare(vertex: number): number {
    const label = this.#pattern.constraints.labels[vertex];
    return label === undefined ? 1 : this.#degreeSum(label, 1) / Math.max(this.#model.facts.entries, 1);
  }

  #range(vertex: number): { low: number; high: number } {
    return this.#model.facts.range(this.#pattern.constraints.labels[vertex], 0);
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
      const orbits = isAlike ? this.#symmetry.orbits(this.#members(~both)) : [];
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
      const ordered =
        this.#neighbours[target]! &
        ~this.#linked[target]! &
        loops.reduce((set, { vertex }) => set | bit(vertex), 0);
      const linked = this.#around(part) | bit(through) | ordered;
      const body = this.#vector(target, near, inner, linked, most - spent);
      const cost = body ? spent + body.cost + turns * body.size * PUSH_COST : Infinity;
      if (!body || cost >= most) continue;
      const vector: Vector = { kind: 'gather', vertex: through, parts: [source.vector, body.vector] };
      best = {
        vector,
        size: Math.min(source.size * body.size, this.#longestList),
        cost,
        depth: loops.length,
        cuts: linked,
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
    const ties = linked & this.#neighbours[target]!;
    const parts = this.#parts(free);
    const open = this.#upTo(loops, ties | this.#around(free));
    const kept = this.#withKept(target, parts, open, ties, budget);
    return (
      this.#combine(target, this.#rows(target, open, ties), parts, open, ties, kept?.cost ?? budget) ?? kept
    );
  }

  /** What lies within the last vertex's row, and does not depend on the loop before it, need not be found again. */
  #withKept(target: number, parts: number[], open: Loop[], ties: number, budget: number): Costed | undefined {
    const rows = ties & this.#linked[target]!;
    const [skipped, last] = [open.at(-2), open.at(-1)];
    if (!skipped || !last || !(rows & bit(last.vertex))) return undefined;
    const touches = (part: number, { vertex }: Loop): boolean => (this.#around(part) & bit(vertex)) !== 0;
    const within = parts.filter((part) => touches(part, last) && !touches(part, skipped));
    const ownRows = rows & ~bit(skipped.vertex);
    const outer = this.#upTo(
      open.slice(0, -2),
      within.reduce((set, part) => set | this.#around(part), ownRows),
    );
    const isNear = this.#linked[last.vertex]! & bit(outer.at(-1)?.vertex ?? 0);
    const places =
      outer.length === 0 ? this.#roots : turnsOf(outer) * (isNear ? this.#degree : this.#longestList);
    const turns = Math.min(places, last.turns / LEAST_REPEATS);
    const isWork = within.length > 0 || outer.some(({ vertex }) => ownRows & bit(vertex));
    if (!isWork) return undefined;
    const inner = [...outer, { ...last, turns }];
    const found = this.#combine(target, this.#rows(target, inner, ownRows), within, inner, ties, budget);
    if (!found || (within.length === 0 && found.vector.kind === 'common')) return undefined;
    const vector: Vector = { kind: 'kept', vertex: last.vertex, parts: [found.vector] };
    const lists = [...this.#rows(target, open, rows - ownRows), { ...found, vector, depth: open.length }];
    const rest = parts.filter((part) => !within.includes(part));
    return this.#combine(target, lists, rest, open, ties, budget);
  }

  /** A list for each link to a fixed vertex. Two such vertices that are adjacent give their edge's triangles instead. */
  #rows(target: number, loops: Loop[], linked: number): Costed[] {
    const { facts, triangles } = this.#model;
    const bare = linked & this.#bare[target]!;
    const fixed = loops.reduce((set, { vertex }) => set | bit(vertex), 0);
    const lists: Costed[] = [];
    let covered = 0;
    for (let at = loops.length - 1; at >= 0; at--) {
      const { vertex } = loops[at]!;
      if (!(linked & bit(vertex))) continue;
      const partners = bare & bit(vertex) ? bare & this.#bare[vertex]! : 0;
      const outer = loops.slice(0, at).find((loop) => partners & bit(loop.vertex))?.vertex;
      const shrink = this.#above[vertex]! & (fixed | bit(target)) ? LOW_DEGREE : 1;
      if (outer !== undefined) {
        const isInTriangle = this.#linked[vertex]! & this.#linked[outer]! & fixed;
        const size = (isInTriangle ? triangles!.inTriangle : triangles!.onEdge) * Math.sqrt(shrink);
        const cost = turnsOf(loops, at + 1) * TURN_COST;
        lists.push({ vector: { kind: 'common', vertex, outer }, size, cost, depth: at + 1 });
        covered |= bit(outer);
      } else if (!(covered & bit(vertex))) {
        for (const link of this.#pattern.constraints.links[vertex]![target]!) {
          const vector: Vector = { kind: 'row', vertex, relation: facts.relation(link) };
          lists.push({ vector, size: this.#degree * facts.share(link) * shrink, cost: 0, depth: at + 1 });
        }
      }
    }
    return lists;
  }

  /** `list` without what the target's order with the vertex of the loop at `depth` rules out. */
  #cut(target: number, loops: Loop[], list: Costed, depth: number): Costed {
    const { vertex } = loops[depth - 1]!;
    const kind = this.#above[target]! & bit(vertex) ? 'below' : 'above';
    const deepest = Math.max(depth, list.depth);
    const read = TURN_COST + (list.cuts === undefined ? 0 : list.size);
    const cost = list.cost + turnsOf(loops, deepest) * read;
    return { vector: { kind, vertex, parts: [list.vector] }, size: list.size * CUT, cost, depth: deepest };
  }

  #product(loops: Loop[], first: Costed, second: Costed): Costed {
    const depth = Math.max(first.depth, second.depth);
    const listed = second.size < Infinity;
    const [least, most] = [Math.min(first.size, second.size), Math.max(first.size, second.size)];
    const read = listed && second.vector.kind !== 'gather' ? Math.min(second.size, 8 * first.size) : least;
    const overlap = most <= (this.#model.triangles?.inTriangle ?? 0) ? CLOSE_OVERLAP : OVERLAP;
    return {
      vector: { kind: 'product', parts: [first.vector, second.vector] },
      size: listed && most <= this.#degree ? Math.max(least * overlap, Math.min(least, LEAST_SIZE)) : least,
      cost: first.cost + second.cost + turnsOf(loops, depth) * (read + TURN_COST),
      depth,
    };
  }

  #combine(
    target: number,
    given: Costed[],
    parts: number[],
    loops: Loop[],
    ties: number,
    budget: number,
  ): Costed | undefined {
    const lists = given.toSorted((a, b) => a.depth - b.depth);
    // An order cuts the list that changes fastest, which is the one that is read, unless its own loop is deeper still.
    const lateCuts: number[] = [];
    for (const [at, { vertex }] of loops.entries()) {
      const isOrdered = this.#above[target]! & bit(vertex) || this.#above[vertex]! & bit(target);
      if (!isOrdered || !(ties & bit(vertex))) continue;
      if ((lists.at(-1)?.depth ?? 0) > at) lists.push(this.#cut(target, loops, lists.pop()!, at + 1));
      else lateCuts.push(at);
    }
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
    for (const at of lateCuts) {
      if (!lists.some(({ cuts = 0 }) => cuts & bit(loops[at]!.vertex)))
        all = this.#cut(target, loops, all, at + 1);
    }
    if (this.#pattern.constraints.labels[target] !== undefined) {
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

/** The best program from each root, of those that are within the budget and within `slack` times the best so far. */
export function proposePrograms(
  pattern: Rooted,
  model: GraphModel,
  budget: number,
  slack: number,
): { program: Program; cost: number }[] {
  const chooser = new Chooser(pattern, model);
  const found: { program: Program; cost: number }[] = [];
  for (const root of chooser.roots()) {
    const best = chooser.program(root, Math.min(budget, ...found.map(({ cost }) => slack * cost)));
    if (best) found.push(best);
  }
  return found;
}
