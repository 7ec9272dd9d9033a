// Writes a pattern's embeddings as a signed sum of counts that are quick to take.
//
// - An absent link is the pattern without it, less the pattern with it present.
// - A homomorphism is an embedding of exactly one quotient: the pattern with the vertices merged that land together. So
//   the embeddings are the homomorphisms, less the embeddings of each proper quotient (Curticapean, Dell and Marx, 2017).
//
// Each of those patterns is in turn counted by formula, by a search or in the same way, whichever should be quickest.
import { linksKey, normalise, opposedLink, type Constraints, type Link } from '../pattern/constraints.ts';
import { MAX_PLAIN_VERTICES } from '../pattern/pattern.ts';
import { Symmetry } from '../pattern/symmetry.ts';
import { makePlan, type Planned } from '../planner/planner.ts';
import type { GraphFacts, Problem } from '../planner/problem.ts';
import { chooseProgram } from './choose-program.ts';
import type { Program } from './program.ts';

/** More would make thousands of patterns. Ten are the most that a connected pattern of six vertices can have. */
const MOST_ABSENT_LINKS = 10;
/** Costs are in the entries that a program reads. These are of planning one pattern, and for an edge in a formula. */
const PLANNING_COST = 1e7;
const FORMULA_COST = 100;

/** A pattern, and if it is counted at each vertex, the one of its own that stands there. */
interface Rooted {
  constraints: Constraints;
  root: number | undefined;
}

export type Method =
  | { kind: 'formula' }
  | { kind: 'search'; planned: Planned }
  /** `wide` when the count may pass 64 bits. */
  | { kind: 'program'; program: Program; wide: boolean };

export interface Term extends Problem {
  /** Of its embeddings, or for a program of its homomorphisms. */
  coefficient: bigint;
  method: Method;
  cost: number;
}

export interface Prices {
  search(problem: Problem, planned: Planned): number;
  hasFormula(constraints: Constraints): boolean;
  decompose: 'never' | 'if quicker' | 'always';
}

type Tally = Map<string, Rooted & { coefficient: bigint }>;

function keyOf({ constraints: { labels, links }, root }: Rooted): string {
  const marks = labels.map((label, vertex) => JSON.stringify([label, vertex === root]));
  const order = new Symmetry({ labels: marks, links }).canonicalOrder();
  return order.map((a) => marks[a]! + order.map((b) => linksKey(links[a]![b]!)).join(';')).join('\n');
}

function add(tally: Tally, pattern: Rooted, coefficient: bigint, key = keyOf(pattern)): void {
  if (!tally.has(key)) tally.set(key, { ...pattern, coefficient: 0n });
  tally.get(key)!.coefficient += coefficient;
}

function absentLinks({ links }: Constraints): { a: number; b: number; link: Link }[] {
  return links.flatMap((row, a) =>
    row.flatMap((pair, b) => pair.filter(({ absent }) => absent && a < b).map((link) => ({ a, b, link }))),
  );
}

function withoutAbsentLinks(pattern: Rooted): Tally {
  const done: Tally = new Map();
  let open: Tally = new Map();
  for (add(open, pattern, 1n); open.size > 0;) {
    const next: Tally = new Map();
    for (const [key, { constraints, root, coefficient }] of open) {
      const [ban] = absentLinks(constraints);
      if (!ban) add(done, { constraints, root }, coefficient, key);
      for (const isPresent of ban ? [false, true] : []) {
        const { a, b, link } = ban!;
        const links = constraints.links.map((row) => [...row]);
        const others = links[a]![b]!.filter((other) => other !== link);
        // Present links come first.
        links[a]![b] = isPresent ? [{ ...link, absent: false }, ...others] : others;
        links[b]![a] = links[a]![b].map(opposedLink);
        add(next, { constraints: { ...constraints, links }, root }, isPresent ? -coefficient : coefficient);
      }
    }
    open = next;
  }
  return done;
}

/** The graph has no self-loops, so adjacent vertices never land together. */
function* quotientsOf(
  { constraints: { labels, links }, root }: Rooted,
  blocks: number[][] = [],
): Generator<Rooted> {
  const vertex = blocks.flat().length;
  if (vertex < labels.length) {
    const agrees = (other: number): boolean =>
      links[vertex]![other]!.length === 0 &&
      (labels[vertex] ?? labels[other]) === (labels[other] ?? labels[vertex]);
    for (const [at, block] of [...blocks, []].entries()) {
      if (block.every(agrees))
        yield* quotientsOf(
          { constraints: { labels, links }, root },
          blocks.toSpliced(at, 1, [...block, vertex]),
        );
    }
  } else if (blocks.length < labels.length) {
    const between = (from: number[], to: number[]): Link[] =>
      normalise(
        from.flatMap((a) => to.flatMap((b) => links[a]![b]!)),
        false,
      );
    yield {
      constraints: {
        labels: blocks.map((block) => block.map((one) => labels[one]).find((label) => label !== undefined)),
        links: blocks.map((from) => blocks.map((to) => between(from, to))),
      },
      root: root === undefined ? undefined : blocks.findIndex((block) => block.includes(root)),
    };
  }
}

/** No connected pattern has more homomorphisms than the star of its size (Sidorenko, 1994). */
function bitsOfCount(facts: GraphFacts, size: number): number {
  // A class holds degrees up to √2 times its mean.
  const bound = facts
    .degreeClasses(undefined)
    .reduce(
      (sum, { degree, count }) => sum + count * Math.min(1.5 * degree, facts.topDegrees[0]) ** (size - 1),
      1,
    );
  return Math.log2(bound) + 0.01;
}

function directTerm(
  facts: GraphFacts,
  { constraints, root }: Rooted,
  prices: Prices,
): Omit<Term, 'coefficient'> {
  const problem = { constraints, symmetry: new Symmetry(constraints), facts };
  if (root === undefined && prices.hasFormula(constraints))
    return { ...problem, method: { kind: 'formula' }, cost: FORMULA_COST * facts.entries };
  const planned = makePlan(problem, { purpose: 'count', root });
  return { ...problem, method: { kind: 'search', planned }, cost: prices.search(problem, planned) };
}

/** The terms of the embeddings: all of them, or with `root`, those that put that vertex at each place. */
export function termsOf({ constraints, facts }: Problem, prices: Prices, root?: number): Term[] {
  const whole = { ...directTerm(facts, { constraints, root }, prices), coefficient: 1n };
  const size = constraints.labels.length;
  const bans = absentLinks(constraints).length;
  const eager = prices.decompose === 'always';
  const isLong = whole.cost > PLANNING_COST * (size + Math.min(2 ** bans, 100));
  const worthPlanning = eager || (isLong && prices.decompose !== 'never');
  if (!worthPlanning || size < 2 || size > MAX_PLAIN_VERTICES || bans > MOST_ABSENT_LINKS) return [whole];

  const wanted = withoutAbsentLinks({ constraints, root });
  const terms: Term[] = [];
  // A quotient is smaller than its pattern, so every coefficient is final when its turn comes.
  for (let vertices = size; vertices >= 2; vertices--) {
    const bits = bitsOfCount(facts, vertices);
    for (const pattern of wanted.values()) {
      const { coefficient } = pattern;
      if (pattern.constraints.labels.length !== vertices || coefficient === 0n) continue;
      const direct = directTerm(facts, pattern, prices);
      const budget = eager ? Infinity : direct.cost - PLANNING_COST;
      const chosen =
        bits < 128 && direct.method.kind === 'search' && chooseProgram(direct, budget, pattern.root);
      if (!chosen) {
        terms.push({ ...direct, coefficient });
        continue;
      }
      const { program, cost } = chosen;
      terms.push({ ...direct, coefficient, cost, method: { kind: 'program', program, wide: bits >= 64 } });
      for (const quotient of quotientsOf(pattern)) add(wanted, quotient, -coefficient);
    }
  }
  return eager || terms.reduce((sum, { cost }) => sum + cost, 0) < whole.cost ? terms : [whole];
}
