// Groups of accounts, ranked. Fans come from a sweep over each account's rows (native/core/timelines/fans.h). Rings
// come from the search over rows, which follows each first payment with only the earliest row to each next account:
// that leaves the most time for the rest, so it misses no ring, and parallel rows do not multiply the work.
import type { Condition } from '../../../common/conditions/grammar.ts';
import { displayNames } from '../../../common/datasets/display-names.ts';
import { InputError } from '../../../common/errors.ts';
import { formatCount } from '../../../common/format.ts';
import type { Progress } from '../../../common/progress.ts';
import type { Session } from '../../analysis.ts';
import { defaultTuning } from '../matching/job.ts';
import type { RowPlan } from '../rows/query.ts';
import { rowsMeeting, STEP, streamRowMatches } from '../rows/search.ts';
import type { FlowKind } from './kinds.ts';
import { readFlow } from './kinds.ts';
import type { FlowGroup, Run } from './spec.ts';
import { storeGroups } from './stored-groups.ts';

const MOST_LISTED = 1000;
const MOST_RINGS = 1_000_000;

interface Group {
  /** The codes of the accounts that name it. */
  accounts: number[];
  size: number;
  rows: Int32Array;
}

interface Search {
  everyEdge: Condition[];
  within: number;
  atLeast: number;
}

function ringPlan(size: number, { everyEdge, within }: Search): RowPlan {
  const edges = Array.from({ length: size }, (_, from) => ({ from, to: (from + 1) % size, directed: true }));
  const plain = { bans: [], comparisons: [], rivals: new Int32Array() };
  return {
    query: { vertices: edges.map(() => ({})), edges, ...plain, inOrder: true, within, parallels: 'earliest' },
    everyEdge: { of: 'rows', conditions: everyEdge },
    symmetries: 1,
    listedEdges: [...edges.keys()],
  };
}

async function findRings(session: Session, search: Search, upTo: number): Promise<Group[]> {
  const rings = new Map<string, { accounts: number[]; rows: Set<number> }>();
  const least = Math.max(search.atLeast, 2);
  for (let size = least; size <= upTo; size++) {
    const report = ({ fraction = 0 }: Progress): void =>
      session.report({
        stage: `Finding rings of ${size}`,
        fraction: (size - least + fraction) / (upTo - least + 1),
        count: String(rings.size),
      });
    const batches = streamRowMatches({ ...session, report }, ringPlan(size, search), defaultTuning);
    for await (const { codes, rows, fraction } of batches) {
      for (let start = 0; start < codes.length; start += size) {
        const round = [...codes.subarray(start, start + size)];
        const lowest = round.indexOf(Math.min(...round));
        const accounts = [...round.slice(lowest), ...round.slice(0, lowest)];
        const key = accounts.join();
        const ring = rings.get(key) ?? rings.set(key, { accounts, rows: new Set() }).get(key)!;
        for (let at = start; at < start + size; at++) ring.rows.add(rows![at]!);
      }
      if (rings.size > MOST_RINGS)
        throw new InputError(
          `There are over ${formatCount(MOST_RINGS)} rings. Ask for a shorter window, smaller rings or larger amounts, or count them as a pattern.`,
        );
      report({ stage: STEP, fraction });
    }
  }
  return Array.from(rings.values(), ({ accounts, rows }) => ({
    accounts,
    size: accounts.length,
    rows: Int32Array.from(rows),
  }));
}

async function findFans(
  session: Session,
  kind: Exclude<FlowKind, 'cycle'>,
  search: Search,
): Promise<Group[]> {
  const step = 'the search for fans';
  session.backend.hostSteps?.add(step);
  const words = await session.backend.native(step).findFans({
    ...rowsMeeting(session, { of: 'rows', conditions: search.everyEdge }, true),
    ...search,
    kind,
    onProgress: (fraction) => session.report({ stage: 'Finding groups', fraction }),
  });
  const groups: Group[] = [];
  for (let at = 0; at < words.length; at += 4 + words[at + 3]!) {
    const accounts = [words[at]!, words[at + 1]!].filter((code) => code >= 0);
    groups.push({ accounts, size: words[at + 2]!, rows: words.subarray(at + 4, at + 4 + words[at + 3]!) });
  }
  return groups;
}

function compareCodes(a: number[], b: number[]): number {
  const at = a.findIndex((code, place) => code !== b[place]);
  return at < 0 ? a.length - b.length : a[at]! - (b[at] ?? -1);
}

export const run: Run = async (context, query) => {
  const { dataset, cancel } = context;
  const { kind } = query;
  const search = readFlow(dataset.record, query);
  const found = await (kind === 'cycle'
    ? findRings(context, search, query.upTo)
    : findFans(context, kind, search));

  context.report({ stage: 'Ranking the groups' });
  const [from, to, times, values] = [
    dataset.from.read(),
    dataset.to.read(),
    dataset.time!.read(),
    dataset.givenValue?.read(),
  ];
  const memberships = new Int32Array(dataset.ids('vertices').length);
  const lastGroup = new Int32Array(memberships.length).fill(-1);
  const ranked = found.map((group, at) => {
    cancel.throwIfCancelled();
    let amount = 0;
    for (const row of group.rows.sort((a, b) => times[a]! - times[b]! || a - b)) {
      if (kind !== 'scatter-gather' || to[row] === group.accounts[1]) amount += values?.[row] || 0;
      for (const end of [from[row]!, to[row]!]) {
        if (lastGroup[end] !== at) memberships[end]!++;
        lastGroup[end] = at;
      }
    }
    // Sums of decimals keep a little noise.
    return { ...group, amount: Number(amount.toPrecision(14)) };
  });
  ranked.sort(
    (a, b) =>
      (kind === 'cycle' ? 0 : b.size - a.size) ||
      b.amount - a.amount ||
      b.rows.length - a.rows.length ||
      compareCodes(a.accounts, b.accounts),
  );
  storeGroups(
    context.arrays,
    ranked.map(({ rows }) => rows),
  );
  context.arrays.create('memberships', 'int32', [memberships.length]).write(0, memberships);

  const [ids, nameOf] = [dataset.ids('vertices'), displayNames(dataset, 'vertices')];
  const groups = ranked.slice(0, MOST_LISTED).map(({ accounts, size, rows, amount }): FlowGroup => {
    // A ring is named from the account that pays first.
    const start = kind === 'cycle' ? accounts.indexOf(from[rows[0]!]!) : 0;
    const codes = [...accounts.slice(start), ...accounts.slice(0, start)];
    return {
      accounts: codes.map((code) => ids.get(code)),
      ...(dataset.record.nameAttributes?.vertices !== undefined && { names: codes.map(nameOf) }),
      size,
      rows: rows.length,
      ...(values && { amount }),
      first: times[rows[0]!]!,
      last: times[rows.at(-1)!]!,
    };
  });
  return {
    total: ranked.length,
    groups,
    accounts: memberships.reduce((sum, count) => sum + Math.sign(count), 0),
    plainTimes: !!dataset.record.plainTimes,
  };
};
