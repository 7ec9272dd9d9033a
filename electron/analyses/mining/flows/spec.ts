import { z } from 'zod';
import { conditionsSchema } from '../../../common/conditions/schema.ts';
import { MOST_VERTICES } from '../../../common/backend/row-search-ops.ts';
import { formatTime } from '../../../common/datasets/profile.ts';
import { amountsAlike, formatCount, formatQuantity, phrase } from '../../../common/format.ts';
import { scoreOutput } from '../../../common/graphs/vertex-columns.ts';
import { parameter } from '../../../common/parameters/descriptor.ts';
import type { Cell, ShownColumn } from '../../../common/table.ts';
import { countMetric, reporting } from '../../experiments/metrics.ts';
import { defineSpec, type FinishedRun, type ResultTable, type Runner } from '../../spec.ts';
import { searchingRows } from '../memory.ts';
import { describeAsked, refusalOf, windowSchema } from '../pattern/conditions.ts';
import { flowKinds, LONGEST_RING, readFlow, type FlowKind } from './kinds.ts';

const KINDS = Object.keys(flowKinds) as FlowKind[];
const MOST_PRINTED = 10;
const USUAL_WINDOW = 30;

const parameters = z.strictObject({
  kind: parameter(z.enum(KINDS).default('cycle'), {
    title: 'Kind',
    help: 'The shape to look for.',
    choices: Object.fromEntries(KINDS.map((kind) => [kind, flowKinds[kind].label])),
  }),
  within: parameter(windowSchema.default(`${USUAL_WINDOW}d`), {
    title: 'Within',
    help: 'The longest time from a group’s first row to its last: a number, or for dates a time such as 12h or 7d. By default it is 30d, or 30.',
    helpFor: ({ plainTimes }) =>
      `The longest time from a group’s first row to its last, ${plainTimes ? 'in the unit of this graph’s times, which are plain numbers' : 'such as 90m, 12h or 7d'}.`,
    fromData: true,
  }),
  atLeast: parameter(z.int().min(1).optional(), {
    title: 'At least',
    help: 'The fewest senders or receivers (10 by default), accounts in between (3), or accounts in a ring (2).',
    helpFor(_, { kind = 'cycle' }) {
      const { members, noun } = flowKinds[kind as FlowKind];
      return `The fewest ${members.toLowerCase()} that make a ${noun}.`;
    },
    typical: 5,
  }),
  upTo: parameter(z.int().min(2).max(MOST_VERTICES).default(LONGEST_RING), {
    title: 'Up to',
    help: 'The most accounts in a ring.',
    onlyWhen: { kind: 'cycle' },
  }),
  where: parameter(conditionsSchema.optional(), {
    title: 'Conditions',
    help: 'Only the rows that pass this take part, such as "e.value >= 100". It may be repeated.',
    helpFor: () => 'Only the rows that pass every condition take part.',
  }),
});
export type FlowQuery = z.output<typeof parameters>;

const groupSchema = z.object({
  /** Ids: a ring in its order, the account at a fan's centre, or the source and the sink. */
  accounts: z.array(z.string()),
  /** Their display names, if the graph has any. */
  names: z.array(z.string()).optional(),
  /** The accounts of a ring, or the senders, the receivers or the accounts in between. */
  size: z.int(),
  rows: z.int(),
  /** The sum of its rows' values. For scatter-gather, of those that reach the sink. */
  amount: z.number().optional(),
  first: z.number(),
  last: z.number(),
});
export type FlowGroup = z.output<typeof groupSchema>;

const result = z.object({
  total: z.int(),
  /** The leading ones. The run's arrays have them all. */
  groups: z.array(groupSchema),
  /** The accounts that are in any group. */
  accounts: z.int(),
  plainTimes: z.boolean(),
});

export type Run = Runner<typeof parameters, typeof result>;
export type Finished = FinishedRun<typeof parameters, typeof result>;

export function nameOfGroup(
  kind: FlowKind,
  { accounts, names = accounts }: Pick<FlowGroup, 'accounts' | 'names'>,
): string {
  return names.join(kind === 'cycle' ? ' → ' : ' ⇉ ');
}

export function amountsOf(groups: FlowGroup[]): (amount: number) => string {
  return amountsAlike(groups.map(({ amount = 0 }) => amount));
}

function groupTable({ parameters: { kind }, result: { groups, total, plainTimes } }: Finished): ResultTable {
  const { centre, members } = flowKinds[kind];
  const time = {
    type: 'number',
    isMoment: !plainTimes,
    format: (cell: Cell) => formatTime(Number(cell), { plainTimes }),
  } as const;
  const hasAmounts = groups.some(({ amount }) => amount !== undefined);
  const showAmount = amountsOf(groups);
  const amount: ShownColumn = { name: 'amount', type: 'number', format: (cell) => showAmount(Number(cell)) };
  const order =
    kind !== 'cycle'
      ? `with the most ${members.toLowerCase()}`
      : hasAmounts
        ? 'of the largest amounts'
        : 'with the most rows';
  return {
    name: 'groups',
    title: 'Leading groups',
    columns: [
      { name: 'rank', type: 'integer' },
      { name: 'accounts', type: 'text', heading: centre },
      { name: 'size', type: 'integer', heading: members },
      { name: 'rows', type: 'integer' },
      ...(hasAmounts ? [amount] : []),
      { name: 'first', ...time },
      { name: 'last', ...time },
    ],
    rows: groups.map((group, at) => [
      at + 1,
      nameOfGroup(kind, group),
      group.size,
      group.rows,
      ...(hasAmounts ? [group.amount ?? null] : []),
      group.first,
      group.last,
    ]),
    mostPrinted: MOST_PRINTED,
    note:
      total === 0
        ? undefined
        : `Those ${order} come first.${total > groups.length ? ` The leading ${formatCount(groups.length)} are listed, and the export of their rows has all ${formatCount(total)}.` : ''}`,
  };
}

export const flows = defineSpec({
  name: 'flows',
  label: 'Flows',
  summary: 'Find rings, fans and scatter-gather among timed payments',
  datasetKind: 'graph',
  question: 'patterns',
  order: 62,
  parameters,
  result,
  followsArcs: () => true,
  defaultsFor: ({ plainTimes }, { kind = 'cycle' }) => ({
    within: `${USUAL_WINDOW}${plainTimes ? '' : 'd'}`,
    atLeast: flowKinds[kind as FlowKind]?.atLeast,
  }),
  obstacle: (dataset, query) => refusalOf(() => readFlow(dataset, query)),
  title: (query) =>
    phrase(
      flowKinds[query.kind].label + (query.kind === 'cycle' ? ` of up to ${query.upTo}` : ''),
      query.atLeast! > (query.kind === 'cycle' ? 2 : 0) && `at least ${query.atLeast}`,
      ...describeAsked(query),
    ),
  headline: ({ parameters: { kind }, result }) => formatQuantity(result.total, flowKinds[kind].noun),
  metrics: reporting(countMetric('total', 'Groups', ({ total }) => String(total))),
  figures: ({ parameters: { kind }, result }) => [
    { label: kind === 'cycle' ? 'Rings' : 'Groups', value: formatCount(result.total) },
    { label: 'Accounts in any', value: formatCount(result.accounts) },
  ],
  tables: (run) => [groupTable(run)],
  charts: () => [],
  warnings: () => [],
  outputs: ({ parameters: { kind } }) => [
    { ...scoreOutput('memberships', `${flowKinds[kind].label} joined`, 'int32'), ranks: true },
  ],
  exports: ({ id }, { rows }) => [
    {
      name: 'group-rows',
      title: 'Every group, with its rows',
      mostRows: rows,
      compute: async (session) => (await import('./stored-groups.ts')).groupRowsTable(session, id),
    },
  ],
  leading: async ({ id, parameters: { kind }, result }, session) =>
    (await import('./leading.ts')).leadingTables(session, id, result.total, flowKinds[kind].noun),
  estimate: ({ dataset }, device) => searchingRows(dataset, device),
  run: () => import('./run.ts'),
});
