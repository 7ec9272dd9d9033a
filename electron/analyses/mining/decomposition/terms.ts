// Writes a pattern's embeddings as a signed sum of counts that are quick to take.
//
// - An absent link is the pattern without it, less the pattern with it present.
// - A homomorphism is an embedding of exactly one quotient: the pattern with the vertices merged that land together. So
//   the embeddings are the homomorphisms, less the embeddings of each proper quotient (Curticapean, Dell and Marx, 2017).
//
// Each of those patterns is in turn counted by formula, by a search or in the same way, whichever should be quickest.
import { opposedLink, type Constraints, type Link } from '../pattern/constraints.ts';
import { MAX_PLAIN_VERTICES } from '../pattern/pattern.ts';
import { Symmetry } from '../pattern/symmetry.ts';
import { makePlan, type Planned } from '../planner/planner.ts';
import type { GraphFacts, Problem } from '../planner/problem.ts';
import { chooseSums, costOf, type Priced, type Trials } from './homomorphisms.ts';
import { bitsOfCount, type Program } from './program.ts';
import { add, mayMerge, merged, type Rooted, type Tally } from './shapes.ts';

/** More would make thousands of patterns. Ten are the most that a connected pattern of six vertices can have. */
const MOST_ABSENT_LINKS = 10;

export type Method =
  { kind: 'formula' } | { kind: 'search'; planned: Planned } | { kind: 'program'; program: Program };

export interface Term extends Problem {
  /** Of its embeddings, or for a program of its homomorphisms. */
  coefficient: bigint;
  method: Method;
  cost: number;
}

export interface Prices extends Trials {
  search(problem: Problem, planned: Planned): number;
  /** Undefined if it has none. `shared` is for a pass that is made once for all the formulas that need it. */
  formula(constraints: Constraints): { own: number; shared: number } | undefined;
  decompose: 'never' | 'if quicker' | 'always';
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
    for (const [key, { coefficient, ...one }] of open) {
      const { constraints } = one;
      const [ban] = absentLinks(constraints);
      if (!ban) add(done, one, coefficient, key);
      for (const isPresent of ban ? [false, true] : []) {
        const { a, b, link } = ban!;
        const links = constraints.links.map((row) => [...row]);
        const others = links[a]![b]!.filter((other) => other !== link);
        // Present links come first.
        links[a]![b] = isPresent ? [{ ...link, absent: false }, ...others] : others;
        links[b]![a] = links[a]![b].map(opposedLink);
        add(next, { ...one, constraints: { ...constraints, links } }, isPresent ? -coefficient : coefficient);
      }
    }
    open = next;
  }
  return done;
}

function* quotientsOf(pattern: Rooted, blocks: number[][] = []): Generator<Rooted> {
  const [vertex, size] = [blocks.flat().length, pattern.constraints.labels.length];
  if (vertex === size && blocks.length < size) yield merged(pattern, blocks);
  for (const [at, block] of vertex < size ? [...blocks, []].entries() : []) {
    if (block.every((other) => mayMerge(pattern, vertex, other)))
      yield* quotientsOf(pattern, blocks.toSpliced(at, 1, [...block, vertex]));
  }
}

type Direct = Omit<Term, 'coefficient'> & { shared: number };

function directTerm(facts: GraphFacts, { constraints, root }: Rooted, prices: Prices): Direct {
  const problem = { constraints, symmetry: new Symmetry(constraints), facts };
  const formula = root === undefined ? prices.formula(constraints) : undefined;
  if (formula) return { ...problem, method: { kind: 'formula' }, cost: formula.own, shared: formula.shared };
  const planned = makePlan(problem, { purpose: 'count', root });
  return {
    ...problem,
    method: { kind: 'search', planned },
    cost: prices.search(problem, planned),
    shared: 0,
  };
}

/** Programs for all of the patterns that share a pass, if together they are quicker than it. */
function insteadOfPass(
  prices: Prices,
  sharing: { pattern: Rooted; direct: Direct }[],
): Priced[][] | undefined {
  let left = (sharing[0]?.direct.shared ?? 0) - 2 * prices.planning * sharing.length;
  const all: Priced[][] = [];
  for (const { pattern } of sharing) {
    const sums = chooseSums(prices, pattern, (2 * left) / (sharing.length - all.length + 1));
    if (!sums) return undefined;
    left -= costOf(sums);
    all.push(sums);
  }
  return all;
}

/**
 * The terms of the embeddings: all of them, or with `root`, those that put that vertex at each place. There may be
 * hundreds to plan, so it yields between them.
 */
export function* termsOf(
  { constraints, facts }: Problem,
  prices: Prices,
  root?: number,
): Generator<void, Term[]> {
  const asked: Rooted = { constraints, root, orders: [] };
  const whole = { ...directTerm(facts, asked, prices), coefficient: 1n };
  const size = constraints.labels.length;
  const bans = absentLinks(constraints).length;
  const eager = prices.decompose === 'always';
  const isLong = whole.cost > prices.planning * (2 * size + Math.min(2 ** bans, 100));
  const worthPlanning = eager || (isLong && prices.decompose !== 'never');
  if (!worthPlanning || size < 2 || size > MAX_PLAIN_VERTICES || bans > MOST_ABSENT_LINKS) return [whole];

  const wanted = withoutAbsentLinks(asked);
  const terms: Term[] = [];
  // A quotient is smaller than its pattern, so every coefficient is final when its turn comes.
  for (let vertices = size; vertices >= 2; vertices--) {
    const due = [...wanted.values()]
      .filter((pattern) => pattern.constraints.labels.length === vertices && pattern.coefficient !== 0n)
      .map((pattern) => ({
        pattern,
        direct: bans === 0 && vertices === size ? whole : directTerm(facts, pattern, prices),
      }));
    const fits = bitsOfCount(facts, vertices) < 128;
    const sharing = due.filter(({ direct }) => direct.shared > 0);
    const instead = insteadOfPass(prices, sharing);
    for (const { pattern, direct } of due) {
      const { coefficient } = pattern;
      const budget = eager ? Infinity : direct.cost - 2 * prices.planning;
      const sums =
        direct.method.kind === 'search'
          ? fits && chooseSums(prices, pattern, budget)
          : direct.shared > 0 && instead?.shift();
      if (sums) {
        for (const { program, cost, coefficient: times } of sums)
          terms.push({
            ...direct,
            coefficient: coefficient * times,
            cost,
            method: { kind: 'program', program },
          });
        for (const quotient of quotientsOf(pattern)) add(wanted, quotient, -coefficient);
      } else {
        terms.push({
          ...direct,
          coefficient,
          cost: direct.cost + direct.shared / Math.max(sharing.length, 1),
        });
      }
      if (!eager && costOf(terms) >= whole.cost) return [whole];
      yield;
    }
  }
  return terms;
}
