// What a paired comparison of runs gives.
import type { Interval } from '../evaluate/bootstrap.ts';
import type { Difference, UserMetric } from '../evaluate/user-figures.ts';
import type { Verdict } from '../evaluate/verdict.ts';

export interface Side extends Interval {
  /** By name: one for each fold. */
  runs: string[];
}

export interface Comparison {
  metric: UserMetric;
  /** The first's figure less the second's, with its 95% interval. */
  difference: Difference;
  /** Of the first. */
  verdict: Verdict;
  /** The same in a sentence. */
  conclusion: string;
  first: Side;
  second: Side;
  /** The difference in each fold, when there are several. */
  folds?: (Difference & { runs: [string, string] })[];
}

/** One run set against another, or the reason why it cannot be. */
export type Standing = { runId: string } & (
  { comparison: Comparison; refusal?: undefined } | { comparison?: undefined; refusal: string }
);
