import { countByFormula, countByFormulas, hasFormula } from '../counting/count-by-formula.ts';
import type { Program } from '../decomposition/program.ts';
import { termsOf, type Term } from '../decomposition/terms.ts';
import type { Constraints } from '../pattern/constraints.ts';
import { isPlain } from '../pattern/pattern.ts';
import type { Problem } from '../planner/problem.ts';
import { countRowMatches } from '../rows/search.ts';
import { plansOf, problemOf, type MatchJob } from './job.ts';
import { pricesOf, shapeOf, sumsOf } from './prices.ts';
import { runPlan } from './run-plan.ts';
import type { Target } from './target.ts';

export interface Counted {
  /** Of the whole count. */
  fraction: number;
  /** Unknown while the count is a sum with signs. */
  soFar?: bigint;
}

export function finishPlanning({ session }: MatchJob, steps: Generator<void, Term[]>): Term[] {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
    session.cancel.throwIfCancelled();
  }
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
  job: MatchJob,
  target: Target,
  { program, cost }: { program: Program; cost: number },
  byRoot?: BigUint64Array,
): Generator<{ count: bigint; fraction: number }> {
  const { milliseconds } = job.tuning;
  return job.session.views.sumHomomorphisms({ ...sumsOf(job, target, program), cost, milliseconds, byRoot });
}

/** The subgraphs of each term that has a formula. They are counted together, since they share passes. */
async function countFormulaTerms({ session }: MatchJob, terms: Term[]): Promise<Map<Constraints, bigint>> {
  const patterns = terms
    .filter(({ method }) => method.kind === 'formula')
    .map(({ constraints }) => constraints);
  const counts = await countByFormulas({ ...session, report() {} }, patterns.map(shapeOf));
  return new Map(patterns.map((constraints, at) => [constraints, counts[at]!]));
}

/** Yields embeddings, or for a program homomorphisms. */
async function* countTerm(
  job: MatchJob,
  target: Target,
  { method, constraints, symmetry, cost }: Term,
  byFormula: () => Promise<Map<Constraints, bigint>>,
): AsyncGenerator<{ count: bigint; fraction: number }> {
  if (method.kind === 'program') yield* runProgram(job, target, { ...method, cost });
  else if (method.kind === 'formula') {
    yield { count: (await byFormula()).get(constraints)! * symmetry.order(), fraction: 1 };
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

export function* planCount(job: MatchJob, problem: Problem & Target): Generator<void, Term[]> {
  if (job.anchor === undefined && problem.graph.columns > 0)
    return yield* termsOf(problem, pricesOf(job, problem));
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
  let formulas: Promise<Map<Constraints, bigint>> | undefined;
  const byFormula = (): Promise<Map<Constraints, bigint>> => (formulas ??= countFormulaTerms(job, terms));
  for (const [term, shareOf] of withShares(terms)) {
    for await (const { count, fraction } of countTerm(job, target, term, byFormula)) {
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
  const terms = finishPlanning(job, planCount(job, problem));
  for (const steps = stepsOfCount(job, problem, terms); ;) {
    const { done, value } = await steps.next();
    if (done) return value;
    job.session.report({
      stage: 'Counting subgraphs',
      fraction: value.fraction,
      count: value.soFar?.toString(),
    });
  }
}
