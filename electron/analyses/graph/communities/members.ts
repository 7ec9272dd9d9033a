import { rowLengths } from '../../../common/arrays.ts';
import { InputError } from '../../../common/errors.ts';
import { formatCount } from '../../../common/format.ts';
import type { Session } from '../../analysis.ts';
import { highest } from '../vertices/order.ts';

export interface CommunityQuery {
  runId: string;
  community: number;
}

/** The codes of the members, in order. */
export function membersOfCommunity(session: Session, { runId, community }: CommunityQuery): number[] {
  const { record, arrays } = session.openRun(runId);
  if (record.analysis !== 'communities' || !record.result || record.datasetId !== session.dataset.record.id)
    throw new InputError(`${record.name} has found no communities in ${session.dataset.record.name}.`);
  const groups = arrays.open('community', 'int32').read();
  const members: number[] = [];
  for (let at = -1; (at = groups.indexOf(community, at + 1)) >= 0;) members.push(at);
  if (members.length === 0)
    throw new InputError(
      `There is no community ${community}. They are numbered from 1 to ${formatCount(Number(record.result.communities))}.`,
    );
  return members;
}

/** The ids of the members with the most neighbours, the most first. */
export function chiefMembers(session: Session, query: CommunityQuery & { limit: number }): string[] {
  const { dataset, views } = session;
  const [members, degrees] = [membersOfCommunity(session, query), rowLengths(views.simpleGraph(dataset))];
  const ids = dataset.ids('vertices');
  return highest(
    Int32Array.from(members, (member) => degrees[member]!),
    query.limit,
  ).map((at) => ids.get(members[at]!));
}
