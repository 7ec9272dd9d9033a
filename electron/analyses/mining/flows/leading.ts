import { capitalised } from '../../../common/format.ts';
import type { Session } from '../../analysis.ts';
import type { LeadingTable } from '../../spec.ts';
import { drawnTable } from '../evidence/evidence.ts';
import { shownVertex } from '../match/pages.ts';
import { vertexDescriber } from '../matching/vertices.ts';

const MOST_DRAWN = 3;
const MOST_ACCOUNTS = 10;

/** The rows of the first groups, and the accounts that are in the most. */
export function leadingTables(session: Session, runId: string, total: number, noun: string): LeadingTable[] {
  const groups = Array.from({ length: Math.min(total, MOST_DRAWN) }, (_, at) =>
    drawnTable(session, { runId, rank: at + 1 }, `${capitalised(noun)} ${at + 1}`),
  );
  const joined = session.openRun(runId).arrays.open('memberships', 'int32').read();
  const top = Int32Array.from(joined.keys())
    .filter((code) => joined[code]! > 1)
    .sort((a, b) => joined[b]! - joined[a]!)
    .subarray(0, MOST_ACCOUNTS);
  if (top.length === 0) return groups;
  const describe = vertexDescriber(session);
  const accounts: LeadingTable = {
    name: 'accounts',
    title: `Accounts in the most ${noun}s`,
    columns: [
      { name: 'account', type: 'text' },
      { name: `${noun}s`, type: 'integer' },
    ],
    rows: Array.from(top, (code) => [shownVertex(describe(code)), joined[code]!]),
  };
  return [...groups, accounts];
}
