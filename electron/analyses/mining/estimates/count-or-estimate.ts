// A count and its estimate take turns, so that neither is a dead end. A long count gives the estimate a little of its
// time. An estimate that is slow to narrow has found few matches, and then the count is often quick.
import { halfWidthOf, type CountEstimate } from '../../../common/count-estimate.ts';
import { costOf } from '../decomposition/homomorphisms.ts';
import {
  countMatches,
  isCountedByFormula,
  planCount,
  stepsOfCount,
  type Counted,
} from '../matching/count.ts';
import { problemOf, type MatchJob } from '../matching/job.ts';
import { Estimator, isWithin } from './estimator.ts';

/** Before the count gets its first turn. These are rounds and not seconds, so that a seed repeats. */
const ROUNDS_ALONE = 30;
/** Some seconds. The first estimate of such a count does not wait for a turn. */
const LONG_COST = 1e10;
const ROUNDS_AHEAD = 6;
const QUIET_MS = 1000;
const SHARE_BESIDE_A_COUNT = 0.1;
const NARROW_ENOUGH = 0.002;

export interface Estimating {
  seed: number;
  /** The relative half-width at which an estimate will do. */
  approximate?: number;
  /** Hears of each estimate that is clearly narrower than the last. */
  onNarrower(found: CountEstimate): void;
}

export async function countOrEstimate(
  job: MatchJob,
  { seed, approximate, onNarrower }: Estimating,
): Promise<bigint | CountEstimate> {
  if (job.rowPlan || isCountedByFormula(job)) return countMatches(job);
  const { session } = job;
  const problem = await problemOf(job);
  const wanted = approximate ?? NARROW_ENOUGH;
  let estimator: Estimator | undefined;
  let estimate: CountEstimate | undefined;
  let told = Infinity;

  function refine(): void {
    estimate = (estimator ??= new Estimator(job, problem, seed)).refine() ?? estimate;
    if (!estimate || halfWidthOf(estimate) > 0.9 * told) return;
    told = halfWidthOf(estimate);
    onNarrower(estimate);
  }

  function report({ fraction, soFar }: Partial<Counted> = {}): void {
    const counting = { stage: 'Counting subgraphs', fraction, count: soFar?.toString() };
    const estimating = { stage: 'Estimating', fraction: estimate && (wanted / halfWidthOf(estimate)) ** 2 };
    session.report({ ...(approximate ? estimating : counting), estimate });
  }

  for (let round = 0; approximate && problem.graph.columns > 0 && round < ROUNDS_ALONE; round++) {
    refine();
    if (isWithin(estimate, wanted)) return estimate;
    report();
  }
  report();
  const began = performance.now() + (approximate ? 0 : QUIET_MS);
  const share = approximate ? 0.5 : SHARE_BESIDE_A_COUNT;
  let sampled = 0;

  /** The estimate, if it will now do. */
  function takeTurn(counted?: Counted): CountEstimate | undefined {
    for (let now; sampled < share * ((now = performance.now()) - began) && !isWithin(estimate, wanted);) {
      refine();
      sampled += performance.now() - now;
    }
    if (approximate && isWithin(estimate, wanted)) return estimate;
    report(counted);
    return undefined;
  }

  const planning = planCount(job, problem);
  let planned = planning.next();
  for (; !planned.done; planned = planning.next()) {
    session.cancel.throwIfCancelled();
    if (takeTurn()) return estimate!;
  }
  const terms = planned.value;
  for (let round = 0; costOf(terms) > LONG_COST && round < ROUNDS_AHEAD; round++) refine();
  report();
  const steps = stepsOfCount(job, problem, terms);
  try {
    for (;;) {
      const { done, value } = await steps.next();
      if (done) return value;
      if (takeTurn(value)) return estimate!;
    }
  } finally {
    await steps.return(0n);
  }
}
