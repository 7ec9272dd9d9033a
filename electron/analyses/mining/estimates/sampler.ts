// Draws embeddings in one order of the pattern's vertices, as native/core/sums/draws.h describes, and learns its odds
// between rounds. A round's odds depend only on earlier rounds, so every round is unbiased.
import type { Session } from '../../analysis.ts';
import type { Target } from '../matching/target.ts';
import type { Constraints } from '../pattern/constraints.ts';
import { degreeIn } from '../planner/problem.ts';
import { DEGREE_CLASSES, type Draws } from '../sum-views.ts';

/** What a round leaves of the evidence before it, whose odds were worse. */
const MEMORY = 0.7;
/** Each class is taken to have had this many typical draws more, so that none gets odds of 0. */
const PRIOR_DRAWS = 0.1;
/** The share of a class's evidence that counts for the one beside it. */
const SMOOTHING = 0.3;

export interface Tally {
  draws: number;
  weights: number;
  squares: number;
  work: number;
}

/** How many draws of equal weight would say as much. */
export function effectiveDraws({ weights, squares }: Tally): number {
  return squares > 0 ? (weights / squares) * weights : 0;
}

export class Sampler {
  readonly #views: Session['views'];
  readonly #request: Omit<Draws, 'first' | 'count'>;
  readonly #picks: Float64Array;
  readonly #later: Float64Array;
  #drawn = 0;

  /** `order` may be part of the pattern. `anchor` is the number of the vertex at which the first must stand. */
  constructor(
    { views }: Session,
    { rows, order: { degrees }, facts }: Target,
    constraints: Constraints,
    { order, seed, anchor }: { order: number[]; seed: number; anchor?: number },
  ) {
    const ranges = order.map((vertex) =>
      facts.range(constraints.labels[vertex], degreeIn(constraints, vertex)),
    );
    if (anchor !== undefined)
      ranges[0] = { low: Math.max(ranges[0]!.low, anchor), high: Math.min(ranges[0]!.high, anchor + 1) };
    const links = order.flatMap((vertex, level) =>
      order
        .slice(0, level)
        .flatMap((other, earlier) =>
          constraints.links[other]![vertex]!.flatMap((link) => [
            level,
            earlier,
            facts.relation(link),
            Number(link.absent),
          ]),
        ),
    );
    // The first odds follow the degree.
    const odds = new Float64Array(order.length * DEGREE_CLASSES).map(
      (_, at) => 2 ** ((at % DEGREE_CLASSES) / 3),
    );
    this.#views = views;
    this.#request = {
      rows,
      degrees,
      seed,
      odds,
      ranges: Int32Array.from(ranges.flatMap(({ low, high }) => [low, high])),
      links: Int32Array.from(links),
    };
    this.#picks = new Float64Array(odds.length);
    this.#later = new Float64Array(odds.length);
  }

  round(draws: number): Tally {
    const { picks, laterSquares, ...sums } = this.#views.drawEmbeddings({
      ...this.#request,
      first: this.#drawn,
      count: draws,
    });
    this.#drawn += draws;
    picks.forEach((count, at) => {
      this.#picks[at] = MEMORY * this.#picks[at]! + count;
      this.#later[at] = MEMORY * this.#later[at]! + laterSquares[at]!;
    });
    for (let start = 0; start < picks.length; start += DEGREE_CLASSES) this.#learn(start);
    return { draws, ...sums };
  }

  /** The best odds for a vertex are the root mean square of the weight that comes after it. */
  #learn(start: number): void {
    const [picks, later] = [this.#picks, this.#later].map((all) =>
      all.subarray(start, start + DEGREE_CLASSES),
    );
    const sumOf = (values: Float64Array): number => values.reduce((sum, value) => sum + value, 0);
    const typical = sumOf(later!) / sumOf(picks!);
    if (!(typical > 0 && typical < Infinity)) return;
    const around = (values: Float64Array, at: number): number =>
      values[at]! + SMOOTHING * ((values[at - 1] ?? 0) + (values[at + 1] ?? 0));
    for (let at = 0; at < DEGREE_CLASSES; at++) {
      const square = (around(later!, at) / typical + PRIOR_DRAWS) / (around(picks!, at) + PRIOR_DRAWS);
      this.#request.odds[start + at] = Math.sqrt(square);
    }
  }
}
