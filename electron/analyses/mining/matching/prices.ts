// What each way of counting costs on this graph and backend, in the entries that the host's threads read meanwhile.
import { hasFormula, needsPairs } from '../counting/count-by-formula.ts';
import type { Shape } from '../counting/small-graphs.ts';
import { isBareLink, type GraphModel } from '../decomposition/choose-program.ts';
import { flatten, readsTriangles, type Program } from '../decomposition/program.ts';
import type { Rooted } from '../decomposition/shapes.ts';
import type { Prices } from '../decomposition/terms.ts';
import { Sampler } from '../estimates/sampler.ts';
import { decompositionBytes } from '../memory.ts';
import { areAdjacent, type Constraints } from '../pattern/constraints.ts';
import { tailCost } from '../planner/cost.ts';
import type { Planned } from '../planner/planner.ts';
import type { GraphFacts, Problem } from '../planner/problem.ts';
import type { PatternSums, TriangleLists } from '../sum-views.ts';
import type { MatchJob } from './job.ts';
import type { Target } from './target.ts';

/** How many times quicker than the host's threads a backend searches, or counts by formula. */
const SPEEDS: Record<string, number> = { cpu: 1, webgpu: 5, cuda: 20 };

/** Of the planner's step; of a visit; and of intersecting two rows, for each entry of a neighbour's row. */
const STEP_COST = 10;
const VISIT_COST = 25;
const SCAN_COST = 1.4;
const SCAN_LEFT_BY_LINK = 0.25;
const LEAST_CHECKED_COST = 2e7;
const CHECK_COST_OF_VERTEX = 200;
const CHECKING_DRAWS = 1000;
/** So few draws may miss the matches of a rare pattern. */
const LEAST_CORRECTION = 0.1;

/** On the CPU: of an entry in any formula, and of a wedge in the pass over pairs of vertices. */
const FORMULA_COST = 30;
const PAIR_COST = 3.5;
/** Planning takes one thread, while the others wait. */
const PLANNING_COST = 1e7;
const TRIAL_EFFORT = 2e7;
const TRIAL_EFFORT_OF_ENTRY = 20;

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

const wedgesOf = (facts: GraphFacts): number =>
  facts.degreeClasses(undefined).reduce((sum, { degree, count }) => sum + count * degree ** 2, 0);

/** Of visiting one match of all the plan's levels, with the intersections that its last vertex completes. */
function visitCost({ facts }: Problem, { order, expected: { tail } }: Planned): number {
  const scan = (SCAN_COST * wedgesOf(facts)) / Math.max(facts.entries, 1);
  const scanned = tail.pools.filter(
    ({ links }) => links.length > 1 && links.at(-1)!.level === order.length - 1,
  );
  return scanned.reduce((sum, { links }) => {
    const present = links.filter(({ link }) => !link.absent).length;
    return sum + scan * SCAN_LEFT_BY_LINK ** Math.max(present - 2, 0);
  }, VISIT_COST);
}

/** On the CPU. The planner's guess, and unless that is small, put right by drawing the matches that it would visit. */
function searchCost({ session }: MatchJob, target: Target, problem: Problem, planned: Planned): number {
  const { expected, order, repeats } = planned;
  const guess = expected.cost * STEP_COST;
  const checking = LEAST_CHECKED_COST + CHECK_COST_OF_VERTEX * target.rows.columns;
  if (guess < checking * SPEEDS[session.backend.name]!) return guess;
  const sampler = new Sampler(session, target, problem.constraints, { order, seed: 0 });
  sampler.round(CHECKING_DRAWS);
  const drawn =
    sampler.round(CHECKING_DRAWS).weights / CHECKING_DRAWS / Number(problem.symmetry.order() / repeats);
  const matches = Math.max(drawn, LEAST_CORRECTION * expected.matches);
  const earlier = expected.cost - expected.matches * tailCost(problem, expected.tail, order.length - 1);
  return (
    matches * visitCost(problem, planned) + earlier * STEP_COST * Math.min(matches / expected.matches, 3)
  );
}

/** The lists of triangles may take half of a decomposition's memory, and a program's tables the other half. */
function halfOfMemory({ rows, facts }: Target): number {
  return Math.floor(decompositionBytes(rows.columns, facts.entries) / 2);
}

function triangleListsOf({ session }: MatchJob, target: Target): TriangleLists | undefined {
  const relation = target.facts.relation({ direction: 'either', absent: false });
  return session.views.triangleLists({ rows: target.rows, relation, bytes: halfOfMemory(target) });
}

export function sumsOf(job: MatchJob, target: Target, program: Program): PatternSums {
  const triangles = program.sums.some(readsTriangles) ? triangleListsOf(job, target) : undefined;
  return { ...flatten(program), rows: target.rows, triangles, bytes: halfOfMemory(target) };
}

function modelOf(job: MatchJob, target: Target, { constraints: { links } }: Rooted): GraphModel {
  const { facts } = target;
  const hasTriangle = links.some((row) =>
    row.some(
      (first, a) =>
        isBareLink(first) && row.some((second, b) => isBareLink(second) && isBareLink(links[a]![b]!)),
    ),
  );
  const lists = hasTriangle ? triangleListsOf(job, target) : undefined;
  const mean = (sum: number, count: number): number => Math.max(sum / Math.max(count, 1), 1);
  return {
    facts,
    triangles: lists && {
      onEdge: mean(lists.sizes, facts.entries),
      inTriangle: mean(lists.squares, lists.sizes),
    },
  };
}

export function pricesOf(job: MatchJob, target: Target): Prices {
  const { session, tuning } = job;
  const { facts } = target;
  const speed = SPEEDS[session.backend.name]!;
  const cap = TRIAL_EFFORT + TRIAL_EFFORT_OF_ENTRY * facts.entries;
  return {
    decompose: tuning.decompose,
    planning: PLANNING_COST * session.views.sumThreads,
    search: (part, planned) => searchCost(job, target, part, planned) / speed,
    formula(constraints) {
      if (!tuning.formulas || !isBare(constraints) || !hasFormula(shapeOf(constraints), false))
        return undefined;
      const shared = needsPairs(shapeOf(constraints)) ? PAIR_COST * wedgesOf(facts) : 0;
      return { own: (FORMULA_COST * facts.entries) / speed, shared: shared / speed };
    },
    model: (pattern) => modelOf(job, target, pattern),
    cost: (program, most) =>
      session.views.trySums({
        ...sumsOf(job, target, program),
        most: Math.min(most, Number.MAX_VALUE),
        effort: Math.ceil(Math.min(cap, cap / 5 + most / 100)),
      }),
    ...tuning.prices,
  };
}
