import { countByFormula, hasFormula } from '../counting/count-by-formula.ts';
import type { Shape } from '../counting/small-graphs.ts';
import { flatten } from '../decomposition/program.ts';
import { termsOf, type Method, type Term } from '../decomposition/terms.ts';
import { Sampler } from '../estimates/sampler.ts';
import { areAdjacent, type Constraints } from '../pattern/constraints.ts';
import { isPlain } from '../pattern/pattern.ts';
import type { Planned } from '../planner/planner.ts';
import type { Problem } from '../planner/problem.ts';
import { countRowMatches } from '../rows/search.ts';
import { plansOf, problemOf, type MatchJob } from './job.ts';
import { runPlan } from './run-plan.ts';
import type { Target } from './target.ts';

/** A step of the search, in the entries that the host's threads read meanwhile. */
const STEP_PRICES: Record<string, number> = { cpu: 10, webgpu: 2, cuda: 0.5 };

const LEAST_CHECKED_COST = 2e7;
const CHECK_COST_OF_VERTEX = 200;
const CHECKING_DRAWS = 1000;
/** So few draws may miss the matches of a rare pattern. */
const LEAST_CORRECTION = 0.1;

export interface Counted {
  /** Of the whole count. */
  fraction: number;
  /** Unknown while the count is a sum with signs. */
  soFar?: bigint;
}

export function shapeOf(constraints: Constraints): Shape {
  const vertices = [...constraints.labels.keys()];
  const edges = vertices.flatMap((a) =>
    vertices.filter((b) => a < b && areAdjacent(constraints, a, b)).map((b): [number, number] => [a, b]),
  );
  return { vertices: vertices.length, edges };
}

function isBare({ labels, links }: Constraints): boolean {
  return (
    labels.every((label) => label === undefined) &&
    links
      .flat(2)
      .every(({ absent, direction, label }) => !absent && direction === 'either' && label === undefined)
  );
}

/** The planner's guess, and unless that is small, put right by drawing the matches that the search would visit. */
function searchCost(
  { session }: MatchJob,
  target: Target,
  { constraints, symmetry }: Problem,
  planned: Planned,
): number {
  const { expected, order, repeats } = planned;
  const cost = expected.cost * STEP_PRICES[session.backend.name]!;
  if (cost < LEAST_CHECKED_COST + CHECK_COST_OF_VERTEX * target.rows.columns) return cost;
  const sampler = new Sampler(session, target, constraints, { order, seed: 0 });
  sampler.round(CHECKING_DRAWS);
  const matches = sampler.round(CHECKING_DRAWS).weights / CHECKING_DRAWS / Number(symmetry.order() / repeats);
  return cost * Math.max(matches / expected.matches, LEAST_CORRECTION);
}

export function termsFor(job: MatchJob, problem: Problem & Target, root?: number): Term[] {
  const { tuning } = job;
  const prices = {
    search: (part: Problem, planned: Planned) => searchCost(job, problem, part, planned),
    hasFormula: (constraints: Constraints) =>
      tuning.formulas && isBare(constraints) && hasFormula(shapeOf(constraints), false),
    decompose: tuning.decompose,
  };
  return termsOf(problem, prices, root);
}

/** Each term, with a function from its own progress to that of them all. */
export function* withShares(terms: Term[]): Generator<[Term, (fraction: number) => number]> {
  const all = terms.reduce((sum, { cost }) => sum + cost + 1, 0);
  let before = 0;
  for (const term of terms) {
    yield [term, (fraction) => (before + fraction * (term.cost + 1)) / all];
    before += term.cost + 1;
  }
}

export function runProgram(
  { session, tuning: { milliseconds } }: MatchJob,
  { rows }: Target,
  { program, wide }: Method & { kind: 'program' },
  byRoot?: BigUint64Array,
): Generator<{ count: bigint; fraction: number }> {
  return session.views.sumHomomorphisms({ ...flatten(program), rows, wide, milliseconds, byRoot });
}

/** Yields embeddings, or for a program homomorphisms. */
async function* countTerm(
  job: MatchJob,
  target: Target,
  { method, constraints, symmetry }: Term,
): AsyncGenerator<{ count: bigint; fraction: number }> {
  if (method.kind === 'program') yield* runProgram(job, target, method);
  else if (method.kind === 'formula') {
    const subgraphs = await countByFormula({ ...job.session, report() {} }, shapeOf(constraints), false);
    yield { count: subgraphs! * symmetry.order(), fraction: 1 };
  } else {
    const { plan, repeats } = method.planned;
    const each = symmetry.order() / repeats;
    for await (const { count, fraction } of runPlan(job, target.graph, plan))
      yield { count: count * each, fraction };
  }
}

export function isCountedByFormula({ tuning, anchor, pattern, constraints, induced }: MatchJob): boolean {
  return (
    tuning.formulas && anchor === undefined && isPlain(pattern) && hasFormula(shapeOf(constraints), induced)
  );
}

export function planCount(job: MatchJob, problem: Problem & Target): Term[] {
  if (job.anchor === undefined && problem.graph.columns > 0) return termsFor(job, problem);
  return plansOf(job, problem, 'count').map((planned) => ({
    ...problem,
    coefficient: 1n,
    method: { kind: 'search', planned },
    cost: 0,
  }));
}

/** Yields between its steps, and returns the subgraphs. Leaving it ends the count. */
export async function* stepsOfCount(
  job: MatchJob,
  target: Target,
  terms: Term[],
): AsyncGenerator<Counted, bigint> {
  const symmetries = job.symmetry.order();
  const onlyRises = terms.every(({ method, coefficient }) => method.kind === 'search' && coefficient > 0n);
  let embeddings = 0n;
  for (const [term, shareOf] of withShares(terms)) {
    for await (const { count, fraction } of countTerm(job, target, term)) {
      embeddings += term.coefficient * count;
      yield { fraction: shareOf(fraction), soFar: onlyRises ? embeddings / symmetries : undefined };
    }
  }
  return embeddings / symmetries;
}

export async function countMatches(job: MatchJob): Promise<bigint> {
  if (job.rowPlan) return countRowMatches(job.session, job.rowPlan, job.tuning);
  if (isCountedByFormula(job))
    return (await countByFormula(job.session, shapeOf(job.constraints), job.induced))!;
  const problem = await problemOf(job);
  for (const steps = stepsOfCount(job, problem, planCount(job, problem)); ;) {
    const { done, value } = await steps.next();
    if (done) return value;
    job.session.report({
      stage: 'Counting subgraphs',
      fraction: value.fraction,
      count: value.soFar?.toString(),
    });
  }
}
