// Groups of accounts, ranked. Fans come from a sweep over each account's rows (native/core/timelines/fans.h).
import type { HostArray } from '../../../common/arrays.ts';
import { displayNames } from '../../../common/datasets/display-names.ts';
import type { Session } from '../../analysis.ts';
import { cellReader } from '../evidence/cell-reader.ts';
import { rowsMeeting } from '../rows/search.ts';
import type { Group, Groups, Search } from './groups.ts';
import { readFlow, type FlowKind } from './kinds.ts';
import { findRings } from './rings.ts';
import type { FlowGroup, Run } from './spec.ts';
import { storeGroups } from './stored-groups.ts';

const MOST_LISTED = 1000;

async function findFans(session: Session, kind: Exclude<FlowKind, 'cycle'>, search: Search): Promise<Groups> {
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
    groups.push({ accounts, size: words[at + 2]!, start: at + 4, end: at + 4 + words[at + 3]! });
  }
  return { groups, rows: words };
}

function compareCodes(a: number[], b: number[]): number {
  const at = a.findIndex((code, place) => code !== b[place]);
  return at < 0 ? a.length - b.length : a[at]! - (b[at] ?? -1);
}

/** In place, and without repeats. */
function inOrderOfTime(rows: Int32Array, timeOf: (row: number) => number): Int32Array {
  rows.sort();
  let [count, isInOrder] = [1, true];
  for (let at = 1; at < rows.length; at++) {
    if (rows[at] === rows[count - 1]) continue;
    isInOrder &&= timeOf(rows[count - 1]!) <= timeOf(rows[at]!);
    rows[count++] = rows[at]!;
  }
  const distinct = rows.subarray(0, count);
  return isInOrder ? distinct : distinct.sort((a, b) => timeOf(a) - timeOf(b));
}

export const run: Run = async (context, query) => {
  const { dataset, cancel } = context;
  const { kind } = query;
  const search = readFlow(dataset.record, query);
  const found = await (kind === 'cycle'
    ? findRings(context, search, query.upTo)
    : findFans(context, kind, search));

  context.report({ stage: 'Ranking the groups' });
  const readerOf = (column: HostArray<'int32' | 'float32' | 'float64'>): ((row: number) => number) =>
    cellReader<number>(column, column.length);
  const [sourceOf, targetOf, timeOf] = [
    readerOf(dataset.from),
    readerOf(dataset.to),
    readerOf(dataset.time!),
  ];
  const valueOf = dataset.givenValue && readerOf(dataset.givenValue);
  const memberships = new Int32Array(dataset.ids('vertices').length);
  const lastGroup = new Int32Array(memberships.length).fill(-1);
  function join(account: number, group: number): void {
    if (lastGroup[account] !== group) memberships[account]!++;
    lastGroup[account] = group;
  }
  const ranked = found.groups.map(({ accounts, size, start, end }, at) => {
    cancel.throwIfCancelled();
    const rows = inOrderOfTime(found.rows.subarray(start, end), timeOf);
    let amount = 0;
    for (const row of rows) {
      if (kind !== 'scatter-gather' || targetOf(row) === accounts[1]) amount += valueOf?.(row) || 0;
      join(sourceOf(row), at);
      join(targetOf(row), at);
    }
    // Sums of decimals keep a little noise.
    return { accounts, size, rows, amount: Number(amount.toPrecision(14)) };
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
    const start = kind === 'cycle' ? accounts.indexOf(sourceOf(rows[0]!)) : 0;
    const codes = [...accounts.slice(start), ...accounts.slice(0, start)];
    return {
      accounts: codes.map((code) => ids.get(code)),
      ...(dataset.record.nameAttributes?.vertices !== undefined && { names: codes.map(nameOf) }),
      size,
      rows: rows.length,
      ...(valueOf && { amount }),
      first: timeOf(rows[0]!),
      last: timeOf(rows.at(-1)!),
    };
  });
  return {
    total: ranked.length,
    groups,
    accounts: memberships.reduce((sum, count) => sum + Math.sign(count), 0),
    plainTimes: !!dataset.record.plainTimes,
  };
};
