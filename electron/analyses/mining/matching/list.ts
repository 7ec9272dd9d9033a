import type { SearchOutputs } from '../../../common/backend/matching-ops.ts';
import { InputError } from '../../../common/errors.ts';
import { describeRows } from '../evidence/row-table.ts';
import type { MatchPage } from '../match/pages.ts';
import type { Planned } from '../planner/planner.ts';
import type { RowPlan } from '../rows/query.ts';
import { streamRowMatches, type MatchBatch } from '../rows/search.ts';
import { plansOf, problemOf, type MatchJob } from './job.ts';
import { runPlan } from './run-plan.ts';
import type { Target } from './target.ts';
import { vertexDescriber } from './vertices.ts';

/** A page is chosen from at least this many matches at a time, so that it settles in few rounds. */
const PAGE_BUFFER_ROWS = 2048;

/** Yields what each step lists, as rows of vertex numbers in the order of the plan's levels. */
async function* drain(
  job: MatchJob,
  { graph }: Target,
  { plan }: Planned,
  rows: number,
  outputs: SearchOutputs = {},
): AsyncGenerator<{ words: Int32Array; fraction: number }> {
  const { backend } = job.session;
  const width = plan.levels.length;
  const matches = (outputs.matches = await backend.allocate(
    'int32',
    Math.min(rows, job.tuning.bufferRows) * width,
  ));
  try {
    for await (const { listed, fraction } of runPlan(job, graph, plan, outputs))
      yield { words: await backend.read(matches, 0, listed * width), fraction };
  } finally {
    backend.release(matches);
  }
}

/** Streams one embedding of each subgraph, in no fixed order. The search stops at `limit`. */
export async function* streamMatches(job: MatchJob, limit = Infinity): AsyncGenerator<MatchBatch> {
  if (job.rowPlan) return yield* streamRowMatches(job.session, job.rowPlan, job.tuning, { limit });
  const problem = await problemOf(job);
  const plans = plansOf(job, problem, 'list');
  const codeOf = problem.order.codes.read();
  let left = limit;
  for (const [at, planned] of plans.entries()) {
    const { order } = planned;
    for await (const { words, fraction } of drain(job, problem, planned, left)) {
      const rows = Math.min(words.length / order.length, left);
      const codes = new Int32Array(rows * order.length);
      for (let start = 0; start < codes.length; start += order.length) {
        for (let level = 0; level < order.length; level++)
          codes[start + order[level]!] = codeOf[words[start + level]!]!;
      }
      yield { codes, fraction: (at + fraction) / plans.length };
      if ((left -= rows) === 0) return;
    }
  }
}

function compareRows(a: Int32Array, b: Int32Array): number {
  const at = a.findIndex((vertex, level) => vertex !== b[level]);
  return at < 0 ? 0 : a[at]! - b[at]!;
}

/** The least rows that sort after `after`. Once there are enough, the search looks only before the last of them. */
async function leastRows(
  job: MatchJob,
  target: Target,
  planned: Planned,
  count: number,
  after: Int32Array | undefined,
): Promise<Int32Array[]> {
  const width = planned.order.length;
  const outputs: SearchOutputs = { after };
  let least: Int32Array[] = [];
  for await (const { words } of drain(job, target, planned, Math.max(count, PAGE_BUFFER_ROWS), outputs)) {
    for (let start = 0; start < words.length; start += width)
      least.push(words.subarray(start, start + width));
    least = least.sort(compareRows).slice(0, count);
    outputs.before = least[count - 1];
    job.session.report({ stage: 'Finding matches', count: String(least.length) });
  }
  return least;
}

/** The search over rows lists in a fixed order, so a cursor is how many matches came before. */
async function pageOfRowMatches(
  job: MatchJob,
  plan: RowPlan,
  limit: number,
  after = [0],
): Promise<MatchPage> {
  if (after.length !== 1) throw new InputError('That page belongs to another pattern.');
  const { session, pattern, tuning } = job;
  const [first, vertices, edges] = [after[0]!, pattern.vertices.length, plan.listedEdges.length];
  const describe = vertexDescriber(session, job.attributes.label);
  const page: MatchPage = {
    columns: pattern.vertices.map(({ name }) => name),
    matches: [],
    notices: job.notices,
  };
  let seen = 0;
  for await (const { codes, rows, fraction } of streamRowMatches(session, plan, tuning, {
    limit: first + limit + 1,
    ordered: true,
  })) {
    for (let at = 0; at < codes.length / vertices; at++, seen++) {
      if (seen === first + limit) page.next = [seen];
      if (seen < first || page.next) continue;
      page.matches.push(Array.from(codes.subarray(at * vertices, (at + 1) * vertices), describe));
      if (edges > 0)
        (page.rows ??= []).push(
          describeRows(session.dataset, rows!.subarray(at * edges, (at + 1) * edges), plan.listedEdges),
        );
    }
    session.report({ stage: 'Finding matches', fraction, count: String(page.matches.length) });
  }
  return page;
}

/** Pages follow the order of the plans and of their rows, so a cursor is a plan's position and then a row. */
export async function pageOfMatches(job: MatchJob, limit: number, after?: number[]): Promise<MatchPage> {
  if (job.rowPlan) return pageOfRowMatches(job, job.rowPlan, limit, after);
  const problem = await problemOf(job);
  const plans = plansOf(job, problem, 'list');
  const [firstPlan = 0, ...lastRow] = after ?? [];
  if (after && (firstPlan >= plans.length || lastRow.length !== job.pattern.vertices.length))
    throw new InputError('That page belongs to another pattern.');
  const found: { at: number; row: Int32Array }[] = [];
  for (let at = firstPlan; at < plans.length && found.length <= limit; at++) {
    const from = after && at === firstPlan ? Int32Array.from(lastRow) : undefined;
    for (const row of await leastRows(job, problem, plans[at]!, limit + 1 - found.length, from))
      found.push({ at, row });
  }
  const describe = vertexDescriber(job.session, job.attributes.label);
  const last = found.length > limit ? found[limit - 1] : undefined;
  return {
    columns: job.pattern.vertices.map(({ name }) => name),
    matches: found
      .slice(0, limit)
      .map(({ at, row }) =>
        job.pattern.vertices.map((_, vertex) =>
          describe(problem.order.codes.read(row[plans[at]!.order.indexOf(vertex)]!, 1)[0]!),
        ),
      ),
    ...(last && { next: [last.at, ...last.row] }),
    notices: job.notices,
  };
}
