import type { Session } from '../../../analyses/analysis.ts';
import { matchJob, plansOf, problemOf } from '../../../analyses/mining/matching/job.ts';
import { makePlan, type Planned } from '../../../analyses/mining/planner/planner.ts';
import type { GraphFacts } from '../../../analyses/mining/planner/problem.ts';
import type { HostCsr } from '../../../common/arrays.ts';
import type { DatasetRecord } from '../../../common/dataset.ts';
import type { MatchQuery } from '../../../analyses/mining/match/spec.ts';
import { constraintsOf, type Direction, type Link } from '../../../analyses/mining/pattern/constraints.ts';
import { parsePattern } from '../../../analyses/mining/pattern/parse.ts';
import { Symmetry } from '../../../analyses/mining/pattern/symmetry.ts';
import { locationTask } from './job.ts';

export interface PatternPlans {
  /** Together they find each subgraph once. */
  plans: Planned[];
  symmetries: bigint;
  notices: string[];
  /** What the job must know of the graph that they run on. */
  input: Record<string, unknown>;
  matrix?: HostCsr;
}

export type Planner = (query: MatchQuery) => Promise<PatternPlans>;

export function datasetPlanner(session: Session): Planner {
  return async (query) => {
    const job = matchJob(session, query);
    const problem = await problemOf(job);
    return {
      plans: plansOf(job, problem, 'count'),
      symmetries: job.symmetry.order(),
      notices: job.notices,
      input: { vertices: problem.rows.columns },
      matrix: problem.rows,
    };
  };
}

/** Nothing is known of a location before it is read, so it is planned as a large graph with a power law of degrees. */
const ASSUMED_DEGREES = Array.from({ length: 14 }, (_, at) => ({
  degree: 2 ** (at + 1),
  count: 2 ** (22 - 1.5 * at),
}));

function assumedFacts(relation: GraphFacts['relation']): GraphFacts {
  const greatest = ASSUMED_DEGREES.at(-1)!.degree;
  return {
    entries: ASSUMED_DEGREES.reduce((sum, { degree, count }) => sum + degree * count, 0),
    topDegrees: [greatest, greatest],
    degreeClasses: () => ASSUMED_DEGREES,
    // The job numbers the vertices itself, and reads no ranges.
    range: () => ({ low: 0, high: Number.MAX_SAFE_INTEGER }),
    relation,
    share: () => 1,
  };
}

export function locationPlanner(dataset: DatasetRecord): Planner {
  const directionOf = (link: Link): Direction => (dataset.directed === false ? 'either' : link.direction);
  return async ({ pattern, induced }) => {
    const constraints = constraintsOf(parsePattern(pattern), induced);
    const symmetry = new Symmetry(constraints);
    const directions = [...new Set(constraints.links.flat(2).map(directionOf))].sort();
    const facts = assumedFacts((link) => directions.indexOf(directionOf(link)));
    return {
      plans: [makePlan({ constraints, symmetry, facts }, { purpose: 'count' })],
      symmetries: symmetry.order(),
      notices: [],
      input: { ...locationTask(dataset), directions },
    };
  };
}
