import type { MatchQuery } from '../match/spec.ts';
import { vertexNamed } from '../../../common/datasets/named-ids.ts';
import { InputError } from '../../../common/errors.ts';
import { constraintsOf, type Constraints } from '../pattern/constraints.ts';
import { ownerNouns, type LabelOwner } from '../../../common/datasets/label-attributes.ts';
import { parsePattern } from '../pattern/parse.ts';
import { Symmetry } from '../pattern/symmetry.ts';
import type { Session } from '../../analysis.ts';
import type { Prices } from '../decomposition/terms.ts';
import { makePlan, type Planned } from '../planner/planner.ts';
import { degreeIn, type Problem } from '../planner/problem.ts';
import { needsRowSearch, readConditions, type PatternConditions } from '../pattern/conditions.ts';
import { narrowed, type Question } from '../rows/narrow.ts';
import { planRows, type RowPlan } from '../rows/query.ts';
import type { Pace } from '../rows/search.ts';
import { chooseAttribute } from './labels.ts';
import { prepareTarget, type Target } from './target.ts';

type Purpose = 'count' | 'list';

export interface Tuning extends Pace {
  /** Whether plain patterns may be counted by formula. */
  formulas: boolean;
  decompose: Prices['decompose'];
  /** They change how a count is taken, and never what it comes to. */
  prices?: Partial<Prices>;
}

export const defaultTuning: Tuning = {
  milliseconds: 100,
  bufferRows: 1 << 16,
  formulas: true,
  decompose: 'if quicker',
};

/** A query, checked against its graph. Conditions have either narrowed the session's graph, or made `rowPlan`. */
export interface MatchJob extends Question {
  tuning: Tuning;
  rowPlan?: RowPlan;
  constraints: Constraints;
  symmetry: Symmetry;
  /** The code of a vertex that every match contains. */
  anchor: number | undefined;
  notices: string[];
}

/** Respells labels as the graph does, so that `2` and `2.0` are seen to be one, and notes those that it lacks. */
function resolveLabels<Item extends { label?: string }>(
  session: Session,
  owner: LabelOwner,
  chosen: string | undefined,
  given: Item[],
): { items: Item[]; attribute?: string; notices: string[] } {
  // A misspelt attribute is an error even when no label needs it.
  if (chosen !== undefined) session.dataset.attribute(owner, chosen);
  if (given.every(({ label }) => label === undefined)) return { items: given, notices: [] };
  const attribute = chooseAttribute(session, owner, chosen);
  if (attribute === undefined)
    return { items: given, notices: [`This graph has no ${ownerNouns[owner]} labels.`] };
  const { texts } = session.views.labels(session.dataset, owner, attribute);
  const notices = new Set<string>();
  const items = given.map((item) => {
    if (item.label === undefined) return item;
    const code = texts.codeOf(item.label);
    if (code < 0)
      notices.add(`No ${ownerNouns[owner]} has the label "${item.label}" in the attribute "${attribute}".`);
    return code < 0 ? item : { ...item, label: texts.get(code) };
  });
  return { items, attribute, notices: [...notices] };
}

export function readQuestion(
  session: Session,
  query: MatchQuery,
): Question & { conditions: PatternConditions; notices: string[] } {
  const { record } = session.dataset;
  if (record.kind !== 'graph')
    throw new InputError(`Patterns are matched in a graph, and ${record.name} is not one.`);
  const given = parsePattern(query.pattern);
  const vertices = resolveLabels(session, 'vertices', query.label, given.vertices);
  const edges = resolveLabels(session, 'rows', query.edgeLabel, given.edges);
  const pattern = { vertices: vertices.items, edges: edges.items };
  const notices = [...vertices.notices, ...edges.notices];
  if (record.directed === false && pattern.edges.some(({ directed }) => directed))
    notices.push('This graph is undirected, so each of its edges counts as an arc in both directions.');
  const attributes = { label: vertices.attribute, edgeLabel: edges.attribute };
  const conditions = readConditions(record, pattern, query);
  return { session, pattern, induced: query.induced, attributes, conditions, notices };
}

export function matchJob(session: Session, query: MatchQuery, tuning: Partial<Tuning> = {}): MatchJob {
  const { conditions, notices, ...asked } = readQuestion(session, query);
  const anchor = query.anchor === undefined ? undefined : vertexNamed(session.dataset, query.anchor);
  const rowPlan = needsRowSearch(conditions) ? planRows(asked, conditions, anchor) : undefined;
  const question = rowPlan ? asked : narrowed(asked, conditions);
  const constraints = constraintsOf(question.pattern, question.induced);
  return {
    ...question,
    tuning: { ...defaultTuning, ...tuning },
    rowPlan,
    constraints,
    symmetry: new Symmetry(constraints),
    anchor,
    notices,
  };
}

export async function problemOf(job: MatchJob): Promise<Problem & Target> {
  const { session, constraints, symmetry, attributes } = job;
  return { constraints, symmetry, ...(await prepareTarget(session, constraints.links.flat(2), attributes)) };
}

/**
 * A plan for each part that a vertex can play, or only for those that the vertex with this number can. Together
 * they find each subgraph once from each of its vertices.
 */
export function rootedPlans(
  { session }: MatchJob,
  problem: Problem,
  purpose: Purpose,
  number?: number,
): Planned[] {
  const { constraints, symmetry, facts } = problem;
  return symmetry.orbits().flatMap(([root]) => {
    session.cancel.throwIfCancelled();
    if (number === undefined) return makePlan(problem, { purpose, root });
    const { low, high } = facts.range(constraints.labels[root!], degreeIn(constraints, root!));
    if (number < low || number >= high) return [];
    const planned = makePlan(problem, { purpose, root });
    Object.assign(planned.plan.levels[0]!, { low: number, high: number + 1 });
    return planned;
  });
}

/** Plans that together find each of the job's subgraphs once. */
export function plansOf(job: MatchJob, problem: Problem & Target, purpose: Purpose): Planned[] {
  if (problem.graph.columns === 0) return [];
  if (job.anchor === undefined) return [makePlan(problem, { purpose })];
  return rootedPlans(job, problem, purpose, problem.order.numbers.read(job.anchor, 1)[0]);
}
