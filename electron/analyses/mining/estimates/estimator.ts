// An estimate of a job's subgraphs that narrows for as long as it is refined. A few orders are tried first, and those
// draws are thrown away, so that choosing among them biases nothing.
import { halfWidthOf, type CountEstimate } from '../../../common/count-estimate.ts';
import type { MatchJob } from '../matching/job.ts';
import type { Target } from '../matching/target.ts';
import { areAdjacent, type Constraints } from '../pattern/constraints.ts';
import { degreeIn } from '../planner/problem.ts';
import { effectiveDraws, Sampler, type Tally } from './sampler.ts';

const MOST_ORDERS = 3;
const TRIAL_ROUNDS = [1000, 2000, 4000];
/** About a twentieth of a second on two threads. */
const ROUND_WORK = 3e7;
/** With fewer, the mean is too far from normal for its interval to hold. */
const LEAST_EFFECTIVE_DRAWS = 200;
const NORMAL_95 = 1.96;

/** Each vertex is the one with the most links to those before it, so that dead ends come early. */
function orderFrom(constraints: Constraints, root: number): number[] {
  const order = [root];
  const rank = (vertex: number): number =>
    order.filter((other) => areAdjacent(constraints, other, vertex)).length +
    degreeIn(constraints, vertex) / 100;
  while (order.length < constraints.labels.length) {
    const rest = [...constraints.labels.keys()].filter((vertex) => !order.includes(vertex));
    order.push(rest.reduce((best, vertex) => (rank(vertex) > rank(best) ? vertex : best)));
  }
  return order;
}

/** The subgraphs are the sum of the parts: one, or through a vertex, one for each place that it can take. */
interface Part {
  sampler: Sampler;
  /** The embeddings of each of its subgraphs. */
  symmetries: number;
  drawsInRound: number;
  tally: Tally;
}

export class Estimator {
  readonly #parts: Part[];

  constructor({ session, constraints, symmetry, anchor: code }: MatchJob, target: Target, seed: number) {
    const anchor = code === undefined ? undefined : target.order.numbers.read(code, 1)[0];
    const roots = symmetry
      .orbits()
      .map(([root]) => root!)
      .sort((a, b) => degreeIn(constraints, b) - degreeIn(constraints, a));
    const trial = (root: number): Part & { worth: number } => {
      const order = orderFrom(constraints, root);
      const sampler = new Sampler(session, target, constraints, { order, anchor, seed: 64 * seed + root });
      const last = TRIAL_ROUNDS.map((draws) => sampler.round(draws)).at(-1)!;
      // A round begins with a pass over the vertices.
      const work = Math.max(ROUND_WORK, 50 * target.rows.columns) / (anchor === undefined ? 1 : roots.length);
      return {
        sampler,
        symmetries: Number(symmetry.order(anchor === undefined ? [] : [root])),
        drawsInRound: Math.ceil(work / Math.max(last.work / last.draws, 100)),
        tally: { draws: 0, weights: 0, squares: 0, work: 0 },
        worth: effectiveDraws(last) / (last.work + 1),
      };
    };
    const tried = (anchor === undefined ? roots.slice(0, MOST_ORDERS) : roots).map(trial);
    this.#parts = anchor === undefined ? tried.sort((a, b) => b.worth - a.worth).slice(0, 1) : tried;
  }

  /** Takes one more round. There is no estimate until enough draws have found a match. */
  refine(): CountEstimate | undefined {
    let [estimate, variance, spread] = [0, 0, 0];
    for (const { sampler, symmetries, drawsInRound, tally } of this.#parts) {
      // The first rounds are short, since they are often enough.
      const round = sampler.round(Math.min(drawsInRound, TRIAL_ROUNDS.at(-1)! + tally.draws));
      for (const key of ['draws', 'weights', 'squares', 'work'] as const) tally[key] += round[key];
      const mean = tally.weights / tally.draws / symmetries;
      const meanSquare = tally.squares / tally.draws / symmetries ** 2;
      estimate += mean;
      variance += Math.max(meanSquare - mean ** 2, 0) / tally.draws;
      spread += meanSquare / tally.draws;
    }
    if (!(estimate ** 2 / spread >= LEAST_EFFECTIVE_DRAWS)) return undefined;
    const margin = NORMAL_95 * Math.sqrt(variance);
    return { estimate, low: estimate - margin, high: estimate + margin };
  }
}

export function isWithin(found: CountEstimate | undefined, halfWidth: number): found is CountEstimate {
  return found !== undefined && halfWidthOf(found) <= halfWidth;
}
