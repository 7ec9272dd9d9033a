import type { Condition } from '../../../common/conditions/grammar.ts';
import type { DatasetRecord } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import { EVERY_EDGE, readConditions, requireTimes, subjectOf } from '../pattern/conditions.ts';

export const LONGEST_RING = 5;

export const flowKinds = {
  cycle: {
    label: 'Cycles',
    noun: 'ring',
    centre: 'Ring',
    members: 'Accounts',
    atLeast: 2,
    meaning: 'Money goes round a ring and comes back',
  },
  'fan-in': {
    label: 'Fan-ins',
    noun: 'group',
    centre: 'Receiver',
    members: 'Senders',
    atLeast: 10,
    meaning: 'Many accounts pay one',
  },
  'fan-out': {
    label: 'Fan-outs',
    noun: 'group',
    centre: 'Sender',
    members: 'Receivers',
    atLeast: 10,
    meaning: 'One account pays many',
  },
  'scatter-gather': {
    label: 'Scatter-gathers',
    noun: 'group',
    centre: 'Source and sink',
    members: 'Go-betweens',
    atLeast: 3,
    meaning: 'One account pays another through many',
  },
} as const;
export type FlowKind = keyof typeof flowKinds;

export interface FlowQuestion {
  kind: FlowKind;
  within: number | string;
  atLeast?: number;
  upTo: number;
  where?: string[];
}

/** Throws an error that names whatever does not fit the dataset. */
export function readFlow(
  record: DatasetRecord,
  { kind, within, atLeast = flowKinds[kind].atLeast, upTo, where = [] }: FlowQuestion,
): { everyEdge: Condition[]; within: number; atLeast: number } {
  requireTimes(record, 'a search for flows');
  if (record.directed === false)
    throw new InputError(
      `${record.name} is undirected, and flows follow direction. Mark the graph as directed.`,
    );
  if (kind === 'cycle' && atLeast > upTo)
    throw new InputError(`No ring has at least ${atLeast} accounts and up to ${upTo}.`);
  const numbered = where.find((text) => /^e\d+$/i.test(subjectOf(text) ?? ''));
  if (numbered)
    throw new InputError(
      `A flow has no numbered edges. Begin "${numbered}" with ${EVERY_EDGE}, which is every row.`,
    );
  const read = readConditions(record, { vertices: [], edges: [{ from: 0, to: 0 }] }, { where, within });
  return { everyEdge: read.everyEdge, within: read.within!, atLeast };
}

/** What a group is, as a sentence. */
export function explainFlow(
  { kind, within: given, atLeast = flowKinds[kind].atLeast, upTo }: FlowQuestion,
  plainTimes: boolean,
): string {
  const within = /[smhd]/.test(String(given)) ? given : `${given} ${plainTimes ? 'units of time' : 's'}`;
  const sizes = atLeast >= upTo ? upTo : `${Math.max(atLeast, 2)} to ${upTo}`;
  return {
    cycle: `A ring is ${sizes} accounts that each pay the next, one after another, until the first is paid, all within ${within}.`,
    'fan-in': `A group is an account that at least ${atLeast} others pay within ${within}, shown in its fullest window.`,
    'fan-out': `A group is an account that pays at least ${atLeast} others within ${within}, shown in its fullest window.`,
    'scatter-gather': `A group is an account that pays at least ${atLeast} others, which all later pay the same account, all within ${within}.`,
  }[kind];
}
