// Runs the search over rows sorted by time. sieve.h and walker.h in native/core/timelines have the method.
import type { TimedRows } from '../../../common/backend/row-search-ops.ts';
import { Scope } from '../../../common/backend/scope.ts';
import type { Session } from '../../analysis.ts';
import { demandKey, markerOf, type Demand } from './marks.ts';
import type { RowPlan } from './query.ts';

export const STEP = 'the search over rows';

export interface Pace {
  /** The length of each step of a search. */
  milliseconds: number;
  /** How many matches are listed between drains. */
  bufferRows: number;
}

export function rowsMeeting(session: Session, demand: Demand, timed: boolean): TimedRows {
  const { dataset } = session;
  const { from, to, time } = dataset;
  return {
    vertices: dataset.ids('vertices').length,
    from,
    to,
    times: timed ? time : undefined,
    kept: markerOf(session)(demand),
  };
}

interface Step {
  found: number;
  fraction: number;
  /** For each match that was listed, its vertices and then its rows. */
  words: Int32Array;
}

async function* steps(
  session: Session,
  { query, everyEdge }: RowPlan,
  { milliseconds, bufferRows }: Pace,
  ordered = false,
): AsyncGenerator<Step> {
  const backend = session.backend.native(STEP);
  const directions = [...query.edges, ...query.bans].map(({ directed }) => directed);
  const ways = { arcs: directions.includes(true), edges: directions.includes(false) };
  const timed = query.inOrder || query.within !== undefined;
  const scope = new Scope(backend);
  try {
    const list = async (owner: Scope): ReturnType<typeof backend.listRows> => {
      session.report({ stage: 'Sorting the rows' });
      return owner.own(await backend.listRows({ ...rowsMeeting(session, everyEdge, timed), ...ways }));
    };
    // A session keeps only what is on its own device.
    const timelines = await (backend.name === session.backend.name
      ? session.resident('timelines', [demandKey(everyEdge), timed, ways], list)
      : list(scope));
    const search = scope.own(await backend.startRowSearch({ ...query, timelines, ordered }));
    const width = query.vertices.length + query.edges.length;
    const matches =
      bufferRows > 0 ? scope.own(await backend.allocate('int32', bufferRows * width)) : undefined;
    for (let finished = false; !finished;) {
      session.cancel.throwIfCancelled();
      const step = await backend.advanceRowSearch({ search, milliseconds, matches });
      finished = step.finished;
      yield {
        ...step,
        words: matches ? await backend.read(matches, 0, step.found * width) : new Int32Array(),
      };
    }
  } finally {
    scope.release();
  }
}

export async function countRowMatches(
  session: Session,
  plan: RowPlan,
  { milliseconds }: Pace,
): Promise<bigint> {
  let count = 0n;
  for await (const { found, fraction } of steps(session, plan, { milliseconds, bufferRows: 0 })) {
    count += BigInt(found);
    session.report({ stage: 'Counting matches', fraction, count: String(count) });
  }
  return count;
}

export interface MatchBatch {
  /** For each match, the codes of its vertices in the pattern's order. */
  codes: Int32Array;
  /** For each match, the row of each listed edge. */
  rows?: Int32Array;
  fraction: number;
}

/** Stops at `limit`. Unless `ordered`, the order is not fixed. */
export async function* streamRowMatches(
  session: Session,
  plan: RowPlan,
  pace: Pace,
  { limit = Infinity, ordered = false } = {},
): AsyncGenerator<MatchBatch> {
  const [vertices, edges] = [plan.query.vertices.length, plan.query.edges.length];
  let left = limit;
  const bufferRows = Math.min(limit, pace.bufferRows);
  for await (const { found, fraction, words } of steps(session, plan, { ...pace, bufferRows }, ordered)) {
    const count = Math.min(found, left);
    const part = (first: number, width: number): Int32Array => {
      const taken = new Int32Array(count * width);
      for (let match = 0; match < count; match++)
        for (let at = 0; at < width; at++)
          taken[match * width + at] = words[match * (vertices + edges) + first + at]!;
      return taken;
    };
    yield { codes: part(0, vertices), rows: part(vertices, plan.listedEdges.length), fraction };
    if ((left -= count) === 0) return;
  }
}
