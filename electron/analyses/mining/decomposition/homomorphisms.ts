// Chooses the programs that count a pattern's homomorphisms. A model of the graph proposes a few, and each is tried on
// a sample of roots.
//
// Vertices are numbered by degree, so a symmetry can be spent on keeping loops away from hubs. Of any set of the
// pattern's vertices, some land on the highest number, or the lowest. The homomorphisms are therefore a sum over the
// subsets that may do so, each merged and held above the rest. When the set is an orbit, its single vertices all give
// one term, and the others are smaller patterns. When it is all the vertices on cycles, no term reads a row longer than
// its root's (after Chiba and Nishizeki, 1985), which can be worth several terms.
import { areAdjacent, type Constraints } from '../pattern/constraints.ts';
import { Symmetry } from '../pattern/symmetry.ts';
import { proposePrograms, type GraphModel } from './choose-program.ts';
import type { Program } from './program.ts';
import { add, marked, mayMerge, merged, type Rooted, type Tally } from './shapes.ts';

/** How many times too high the model's cost may be. */
const MODEL_ERROR = 6;
/** Each trial, and the search for an order, must be paid for by this many times the cost of planning. */
const WORTH_PLANNING = 15;
const WORTH_MANY_TERMS = 100;
const MOST_TRIALS = 10;
/** An order that is not this much quicker does not pay for its smaller terms. */
const LEAST_GAIN = 1.3;

export interface Trials {
  model(pattern: Rooted): GraphModel;
  /** Infinite if it is over `most`, or if the program would take too much memory. */
  cost(program: Program, most: number): number;
  /** Of proposing and trying one program. Costs are in the entries that a program reads. */
  planning: number;
}

export interface Priced {
  coefficient: bigint;
  program: Program;
  cost: number;
}

interface Split {
  pattern: Rooted;
  set: number[];
  highest: boolean;
}

export const costOf = (parts: { cost: number }[]): number => parts.reduce((sum, { cost }) => sum + cost, 0);

/** The term in which just `extreme` land on the set's highest, or lowest, number. */
function termOf({ pattern, set, highest }: Split, extreme: number[]): Rooted {
  const others = [...pattern.constraints.labels.keys()].filter((vertex) => !extreme.includes(vertex));
  const orders = set
    .filter((vertex) => !extreme.includes(vertex))
    .map((vertex): [number, number] => (highest ? [vertex, extreme[0]!] : [extreme[0]!, vertex]));
  return merged({ ...pattern, orders: [...pattern.orders, ...orders] }, [
    extreme,
    ...others.map((one) => [one]),
  ]);
}

/** Those in which at least so many vertices land together. */
function termsOfSplit(split: Split, least: number): Tally {
  let subsets: number[][] = [[]];
  for (const vertex of split.set) {
    const open = subsets.filter((subset) => subset.every((other) => mayMerge(split.pattern, vertex, other)));
    subsets = [...subsets, ...open.map((subset) => [...subset, vertex])];
  }
  const terms: Tally = new Map();
  for (const subset of subsets.sort((a, b) => a.length - b.length))
    if (subset.length >= least) add(terms, termOf(split, subset), 1n);
  return terms;
}

/** What is left when every tree that hangs from the pattern is cut off. */
function coreOf(constraints: Constraints, vertices = [...constraints.labels.keys()]): number[] {
  const held = vertices.filter((a) => vertices.filter((b) => areAdjacent(constraints, a, b)).length > 1);
  return held.length === vertices.length ? held : coreOf(constraints, held);
}

const times = (factor: bigint, parts: Priced[]): Priced[] =>
  parts.map(({ coefficient, program, cost }) => ({ coefficient: factor * coefficient, program, cost }));

/** Programs for all the terms, if together they are within the budget. None may take over `share` of what is left. */
function sumOfTerms(trials: Trials, terms: Tally, budget: number, share: number): Priced[] | undefined {
  const all: Priced[] = [];
  for (const term of terms.values()) {
    const parts = chooseSums(trials, term, share * (budget - costOf(all)));
    if (!parts) return undefined;
    all.push(...times(term.coefficient, parts));
  }
  return all;
}

/** The quickest program for any of these patterns, if it is within the budget. */
function race(trials: Trials, patterns: Rooted[], budget: number): (Priced & { at: number }) | undefined {
  const proposals: { at: number; program: Program; cost: number }[] = [];
  for (const [at, pattern] of patterns.entries()) {
    const most = MODEL_ERROR * Math.min(budget, ...proposals.map(({ cost }) => cost));
    for (const proposal of proposePrograms(pattern, trials.model(pattern), most, MODEL_ERROR))
      proposals.push({ ...proposal, at });
  }
  let best: (Priced & { at: number }) | undefined;
  for (const [tried, { at, program }] of proposals.sort((a, b) => a.cost - b.cost).entries()) {
    if (tried >= MOST_TRIALS || (best && best.cost < tried * WORTH_PLANNING * trials.planning)) break;
    const cost = trials.cost(program, best?.cost ?? budget);
    if (cost < Infinity) best = { at, program, cost, coefficient: 1n };
  }
  return best;
}

/** `plain` is the best program for the pattern as it stands. */
function withOrders(trials: Trials, pattern: Rooted, budget: number, plain?: Priced): Priced[] | undefined {
  const most = plain?.cost ?? budget;
  const fallback = plain && [plain];
  if (most < WORTH_PLANNING * trials.planning) return fallback;
  const splits = new Symmetry(marked(pattern))
    .orbits()
    .filter((orbit) => orbit.length > 1)
    .flatMap((set) => [true, false].map((highest): Split => ({ pattern, set, highest })));
  const mains = splits.map((split) => termOf(split, [split.set[0]!]));
  const winner = race(trials, mains, most / LEAST_GAIN);
  if (!winner) return fallback;

  const split = splits[winner.at]!;
  const main = times(BigInt(split.set.length), withOrders(trials, mains[winner.at]!, most, winner)!);
  const ties = sumOfTerms(trials, termsOfSplit(split, 2), most - costOf(main), 1);
  return ties ? [...main, ...ties] : fallback;
}

/** For a connected pattern with no absent links. Undefined if that would cost more than the budget. */
export function chooseSums(trials: Trials, pattern: Rooted, budget: number): Priced[] | undefined {
  if (!(budget > 0)) return undefined;
  const best = withOrders(trials, pattern, budget, race(trials, [pattern], budget));
  const most = best ? costOf(best) : budget;
  const core = coreOf(pattern.constraints);
  const isOpen = pattern.root === undefined && pattern.orders.length === 0 && core.length > 3;
  if (!isOpen || most < WORTH_MANY_TERMS * trials.planning) return best;
  return (
    sumOfTerms(trials, termsOfSplit({ pattern, set: core, highest: true }, 1), most / LEAST_GAIN, 0.6) ?? best
  );
}
